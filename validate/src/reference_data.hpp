/// All that a validation learns of a stretch without the solver on trial.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/exact/totals.hpp"
#include "knightwalk/exact/variance.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "validate/src/judge.hpp"

namespace knightwalk::validate_detail {

/// What the built-in table says of one start, for each listed step. It has either totals or the
/// other two.
struct TableRow {
  std::vector<SurvivalAndVariance> chances{};
  std::vector<Certainty> certainties{};
  std::vector<Total> totals{};
};

/// Runs the table and each simulation method. Starts are numbered through the stretch.
class ReferenceData {
 public:
  /// Runs the table, and the methods that answer many starts in one pass. All three arguments must
  /// outlive it.
  ReferenceData(const Stretch& stretch, const std::vector<PlannedMethod>& methods,
                const ValidateOptions& options, const Progress& progress);

  /// Runs the other methods on the chunk that begins with the start `first`, and forgets their last
  /// chunk. `all_starts` is the size of the whole grid, over which a budget of time is shared.
  void walk(const Chunk& chunk, std::size_t first, std::uint64_t all_starts, Judge& judge,
            const Progress& progress);

  /// Fills in the rest of `truth`, whose problem is that of this start and listed step.
  void complete(Truth& truth, std::size_t start, std::size_t step) const;
  /// Only for a probability.
  [[nodiscard]] Probability survival(std::size_t start, std::size_t step) const {
    return table_[start].chances[step].survival;
  }
  /// Nothing if a dispatcher left the work to others.
  [[nodiscard]] const std::optional<JobSamples>& samples(std::size_t method,
                                                         std::size_t start) const {
    return samples_[method].of_starts[start - samples_[method].first];
  }

 private:
  struct Samples {
    std::size_t first = 0;
    std::vector<std::optional<JobSamples>> of_starts{};
  };

  void consult_table(std::span<const Batch> batches, const Progress& progress);
  [[nodiscard]] WorkRequest work_for(const PlannedMethod& method,
                                     std::span<const Batch> batches) const;
  std::uint64_t chosen_walks(const SimJob& job, std::size_t start, std::size_t method,
                             std::uint64_t all_starts, Judge& judge) const;

  const std::vector<PlannedMethod>* methods_;
  const ValidateOptions* options_;
  std::vector<TableRow> table_;
  /// For each method.
  std::vector<Samples> samples_;
};

}  // namespace knightwalk::validate_detail
