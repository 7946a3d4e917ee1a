/// Finds what a store holds of a job. Its stretches may overlap, for rounds end where the clock
/// says.
#pragma once

#include <cstdint>
#include <vector>

#include "store/ledger.hpp"

namespace knightwalk {

/// Those of `stored`, which are in order, that cover the most of `total` walks without overlapping.
/// A partial block counts only at the very end.
[[nodiscard]] std::vector<Stretch> best_cover(std::vector<Stretch> stored, std::uint64_t total,
                                              std::uint64_t grain);

/// What `cover`, which is in order, leaves of `wanted`. A partial block stands alone, so that the
/// rest is still of use if the walks are raised.
[[nodiscard]] std::vector<Stretch> gaps_in(Stretch wanted, const std::vector<Stretch>& cover,
                                           std::uint64_t grain);

}  // namespace knightwalk
