/// The methods behind solve(). None checks its limits; solve() does that, by their costs.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/exact/solve.hpp"

namespace knightwalk::exact_detail {

using Curves = std::vector<Curve<Probability>>;

/// Rough, and known without doing any of the work. Each throws for a start that is not open.
struct Cost {
  double seconds = 0;
  /// The working memory, without the results.
  double bytes = 0;
};

[[nodiscard]] Cost table_cost(const Batch& batch);
[[nodiscard]] Cost memo_cost(const Batch& batch);
[[nodiscard]] Cost simd_cost(const Batch& batch);
[[nodiscard]] Cost fraction_cost(const Batch& batch);
[[nodiscard]] Cost markov_cost(const Batch& batch);

/// The fractions, rounded.
[[nodiscard]] Curves solve_by_counting(const Batch& batch, const Progress& progress);
[[nodiscard]] Curves solve_by_memo(const Batch& batch, const Progress& progress);
[[nodiscard]] Curves solve_by_simd(const Batch& batch, const Progress& progress,
                                   const Machine& machine);
[[nodiscard]] Curves solve_by_markov(const Batch& batch, const Progress& progress);

[[nodiscard]] inline double cases_of(const Batch& batch) {
  return static_cast<double>(batch.starts.size()) * static_cast<double>(batch.steps.size());
}

[[nodiscard]] inline double move_count(const Moves& moves) {
  return static_cast<double>(moves.list().size());
}

}  // namespace knightwalk::exact_detail
