/// Keeps a run to the time that it was given.
#pragma once

#include "sim/src/planned_jobs.hpp"

namespace knightwalk::sim_detail {

/// The jobs cut down to `seconds` of one core by the estimate, in equal shares for their starts.
/// What is cut are the walks, or for splitting the replicates, and enough is left for an interval.
[[nodiscard]] PlannedJobs cut_to_fit(PlannedJobs planned, double seconds);

/// The least that gives intervals for the job's cases, on one core.
[[nodiscard]] double least_seconds(const PlannedJobs::Entry& entry);

/// Throws TooExpensive if `least` seconds are far more than those `allowed`.
void require_time_for_an_interval(double least, double allowed);

/// Cuts the jobs down to what fits into `seconds` on the clock, together with the pilots that
/// measure them. Throws TooExpensive if the least would take far longer.
void fit_into(double seconds, PlannedJobs& planned, const EstimateOptions& options,
              const Progress& progress);

/// Passes progress on, and throws TooExpensive once the clock shows that the estimates were far too
/// low. `share` is this work's part of a run that is allowed `seconds`.
[[nodiscard]] Progress with_deadline(const Progress& progress, double seconds, double share);

}  // namespace knightwalk::sim_detail
