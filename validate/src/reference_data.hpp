/// All that a validation learns of a chunk without the solver on trial.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/sim/dispatcher.hpp"
#include "validate/src/judge.hpp"

namespace knightwalk {

/// Runs the table and each simulation method.
class ReferenceData {
 public:
  /// Roughly how long the constructor takes for one batch.
  [[nodiscard]] static double seconds(const Batch& batch, const std::vector<MethodBudget>& methods,
                                      const Machine& machine);

  /// `all_starts` is the size of the whole grid, over which a budget of time is shared.
  ReferenceData(std::span<const Batch> chunk, const std::vector<MethodBudget>& methods,
                const ValidateOptions& options, std::uint64_t all_starts, Judge& judge,
                const Progress& progress);

  [[nodiscard]] std::size_t starts() const { return jobs_.size(); }
  [[nodiscard]] Truth truth(std::size_t start, std::size_t step) const;
  /// With its method, tally and estimate.
  [[nodiscard]] Evidence evidence(std::size_t method, std::size_t start, std::size_t step) const;

 private:
  struct Testimony {
    SimMethod method;
    std::vector<std::uint64_t> walks;
    /// One of these is empty.
    std::vector<Curve<Tally>> tallies;
    std::vector<Curve<Replicates>> runs;
  };

  void consult_table(const Batch& batch, bool with_unevenness, const Progress& progress);
  std::uint64_t chosen_walks(std::size_t start, SimMethod method, std::uint64_t all_starts,
                             Judge& judge) const;

  std::vector<SimJob> jobs_;
  CostModel cost_model_;
  std::vector<Curve<Prospects>> table_;
  std::vector<Curve<Certainty>> certainties_;
  std::vector<Testimony> testimonies_;
};

}  // namespace knightwalk
