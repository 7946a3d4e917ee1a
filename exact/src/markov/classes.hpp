/// The components of a chain's graph. The states of each are in ascending order.
#pragma once

#include <cstdint>
#include <vector>

#include "exact/src/markov/chain.hpp"

namespace knightwalk::exact_detail {

using Groups = std::vector<std::vector<int>>;

/// The strongly connected components. An edge never leads to a later one.
[[nodiscard]] Groups classes_of(const MoveGraph& chain);

/// The connected components, if the directions of the edges are ignored.
[[nodiscard]] Groups components_of(const MoveGraph& chain);

/// A multiple of every class's period, or kMaxSteps if that would be more.
[[nodiscard]] std::int64_t common_period(const MoveGraph& chain);

}  // namespace knightwalk::exact_detail
