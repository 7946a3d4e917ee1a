/// Pilot runs that find out how rare a start's survivors are.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/src/planned_jobs.hpp"

namespace knightwalk::sim_detail {

struct PilotLimits {
  /// For each start, on one core.
  double seconds = 0;
  std::uint64_t most_walks = 0;
  /// Whether a start that counts cannot see is worth a pilot by splitting.
  bool may_split = false;
};

/// One for each job. It begins with the given plans, and takes ever more walks while they
/// see few survivors and cost less than splitting would.
[[nodiscard]] std::vector<PilotResult> run_pilots(PlannedJobs planned, PilotLimits limits,
                                                  const EstimateOptions& options,
                                                  const Progress& progress);

/// For an estimator with no bound on its variance: measures that, on up to `seconds` for each
/// start.
[[nodiscard]] std::vector<PilotResult> measure_variance(PlannedJobs planned, double seconds,
                                                        const EstimateOptions& options,
                                                        const Progress& progress);

}  // namespace knightwalk::sim_detail
