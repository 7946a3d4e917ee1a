/// All that a validation learns of a chunk without the solver on trial.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/exact/prospects.hpp"
#include "sim/src/work.hpp"
#include "validate/src/judge.hpp"

namespace knightwalk::validate_detail {

/// Runs the table and each simulation method.
class ReferenceData {
 public:
  /// Roughly how long the constructor takes for one batch.
  [[nodiscard]] static double seconds(const Batch& batch, const std::vector<PlannedMethod>& methods,
                                      const Machine& machine, const Executor& executor);

  /// `all_starts` is the size of the whole grid, over which a budget of time is shared.
  ReferenceData(std::span<const Batch> chunk, const std::vector<PlannedMethod>& methods,
                const ValidateOptions& options, std::uint64_t all_starts, Judge& judge,
                const Progress& progress);

  [[nodiscard]] std::size_t starts() const { return jobs_.size(); }
  [[nodiscard]] Truth truth(std::size_t start, std::size_t step) const;
  /// With its method, tally and estimate.
  [[nodiscard]] Evidence evidence(std::size_t method, std::size_t start, std::size_t step) const;

 private:
  void consult_table(const Batch& batch, bool with_variance, const Progress& progress);
  std::uint64_t chosen_walks(std::size_t start, const Estimator& estimator,
                             std::uint64_t all_starts, Judge& judge) const;

  std::vector<SimJob> jobs_;
  CostModel cost_model_;
  std::vector<Curve<Prospects>> table_;
  std::vector<Curve<Certainty>> certainties_;
  std::vector<SimMethod> methods_;
  /// By method and start.
  std::vector<std::vector<std::optional<sim_detail::JobSamples>>> samples_;
};

}  // namespace knightwalk::validate_detail
