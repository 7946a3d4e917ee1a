#pragma once

#include "trial.hpp"

namespace knightwalk {

/// The trial cut down to `seconds` of one core by the estimate, in equal shares for its starts.
/// What is cut are the walks, or for splitting the replicates, and enough is left for an interval.
[[nodiscard]] Trial afforded(Trial trial, double seconds);

/// Cuts the trial down to what fits into `seconds` on the clock, together with the pilots that
/// measure it. Throws std::invalid_argument if the least would take far longer.
void fit_into(double seconds, Trial& trial, const EstimateOptions& options);

}  // namespace knightwalk
