/// Pilot runs that find out how rare a start's survivors are.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/src/planned_jobs.hpp"

namespace knightwalk {

struct PilotResult {
  /// All but surely below the probability of every listed step that a walk can survive; 0 if the
  /// pilots could not tell.
  Probability least;
  /// The walks with which a count sees enough survivors, if any count did.
  std::optional<std::uint64_t> walks_to_count;
  /// From this listed step on, splitting found that no walk survives.
  std::size_t first_lost = 0;
};

struct PilotLimits {
  /// For each start, on one core.
  double seconds = 0;
  std::uint64_t most_walks = 0;
  /// Whether a start that counts cannot see is worth a pilot by splitting.
  bool may_split = false;
};

/// One for each job. It begins with the given allotments, and takes ever more walks while they
/// see few survivors and cost less than splitting would.
[[nodiscard]] std::vector<PilotResult> run_pilots(PlannedJobs planned, PilotLimits limits,
                                                  const EstimateOptions& options,
                                                  const Progress& progress);

}  // namespace knightwalk
