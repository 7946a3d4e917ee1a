/// Carries out sampling plans, and puts an interval on what they find.
#pragma once

#include <span>
#include <vector>

#include "sim/src/sampling_plan.hpp"

namespace knightwalk::sim_detail {

/// Each has streams of its own, so that no walk which chose a budget is counted in it.
enum class Purpose : std::uint64_t { result = 0, pilot = 1ULL << 62U, timing = 1ULL << 63U };

struct PlannedJobs {
  struct Entry {
    SimJob job;
    SimulationCost cost;
    SamplingPlan plan{};
  };

  std::vector<Entry> entries;

  /// On one core.
  [[nodiscard]] double seconds() const;

  /// One curve for each job. Of the options, it reads the seed, machine, confidence and interval.
  [[nodiscard]] std::vector<Curve<Estimate>> run(const EstimateOptions& options, Purpose purpose,
                                                 const Progress& progress = {}) const;
};

}  // namespace knightwalk::sim_detail
