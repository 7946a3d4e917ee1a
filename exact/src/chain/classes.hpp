/// How a chain falls apart. Each group's states ascend.
#pragma once

#include <cstdint>
#include <vector>

#include "exact/src/chain/chain.hpp"

namespace knightwalk::exact_detail {

using Groups = std::vector<std::vector<int>>;

/// The groups whose states all reach each other. An edge never leads to a later group.
[[nodiscard]] Groups classes_of(const Chain& chain);

/// The groups that no edge joins.
[[nodiscard]] Groups rooms_of(const Chain& chain);

/// A multiple of every class's period, or kMaxSteps if that would be more.
[[nodiscard]] std::int64_t common_period(const Chain& chain);

}  // namespace knightwalk::exact_detail
