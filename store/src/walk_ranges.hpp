/// Finds what a store holds of a job. Its ranges may overlap, for rounds end where the clock
/// says.
#pragma once

#include <cstdint>
#include <vector>

#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

/// Those of `stored`, which are in order, that cover the most of `total` walks without overlapping.
/// A partial block counts only at the very end.
[[nodiscard]] std::vector<WalkRange> best_cover(std::vector<WalkRange> stored, std::uint64_t total,
                                                std::uint64_t grain);

/// What `cover`, which is in order, leaves of `wanted`. A partial block stands alone, so that the
/// rest is still of use if the walks are raised.
[[nodiscard]] std::vector<WalkRange> gaps_in(WalkRange wanted, const std::vector<WalkRange>& cover,
                                             std::uint64_t grain);

}  // namespace knightwalk::store_detail
