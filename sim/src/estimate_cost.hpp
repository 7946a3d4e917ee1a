/// What estimate() will take, for refusing a whole grid before any of it is done.
#pragma once

#include <cstdint>

#include "knightwalk/sim/estimate.hpp"

namespace knightwalk::sim_detail {

/// Roughly what a batch, of a run of `all_starts`, takes on one core, as far as that is known
/// beforehand; with a limit on time, the least that it could take. Throws what estimate() would
/// throw at that point.
[[nodiscard]] double estimate_seconds(const Batch& batch, const EstimateOptions& options,
                                      std::uint64_t all_starts);

/// Throws TooExpensive if the sum of those for a run of `cases` is too much.
void require_affordable(double seconds, std::uint64_t cases, const EstimateOptions& options);

}  // namespace knightwalk::sim_detail
