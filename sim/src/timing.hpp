#pragma once

#include "allotted_jobs.hpp"

namespace knightwalk {

/// The allotted cut down to `seconds` of one core by the estimate, in equal shares for its starts.
/// What is cut are the walks, or for splitting the replicates, and enough is left for an interval.
[[nodiscard]] AllottedJobs afforded(AllottedJobs allotted, double seconds);

/// Cuts the allotted down to what fits into `seconds` on the clock, together with the pilots that
/// measure it. Throws std::invalid_argument if the least would take far longer.
void fit_into(double seconds, AllottedJobs& allotted, const EstimateOptions& options);

}  // namespace knightwalk
