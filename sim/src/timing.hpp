#pragma once

#include "allotted_jobs.hpp"

namespace knightwalk {

/// The jobs cut down to `seconds` of one core by the estimate, in equal shares for their starts.
/// What is cut are the walks, or for splitting the replicates, and enough is left for an interval.
[[nodiscard]] AllottedJobs afforded(AllottedJobs allotted, double seconds);

/// Cuts the jobs down to what fits into `seconds` on the clock, together with the pilots that
/// measure them. Throws std::invalid_argument if the least would take far longer.
void fit_into(double seconds, AllottedJobs& allotted, const EstimateOptions& options);

}  // namespace knightwalk
