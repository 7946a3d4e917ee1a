/// The methods behind solve(). None checks its limits; solve() does that, by their costs.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/exact/lifetime.hpp"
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

/// On one layout, if the board has any. The method must have been chosen.
[[nodiscard]] Cost layout_cost(const Batch& batch, ExactMethod method);

/// The fractions, rounded.
[[nodiscard]] Curves solve_by_counting(const Batch& batch, const Progress& progress);
[[nodiscard]] Curves solve_by_memo(const Batch& batch, const Progress& progress);
[[nodiscard]] Curves solve_by_simd(const Batch& batch, const Progress& progress,
                                   const Machine& machine);
[[nodiscard]] Curves solve_by_markov(const Batch& batch, const Progress& progress);

/// On a plain rectangle. The first throws for a job that is too large.
[[nodiscard]] double plain_lifetime_seconds(const Batch& batch);
[[nodiscard]] std::vector<Lifetime> plain_lifetimes(const Batch& batch, const Progress& progress);

/// Of a batch whose last step count is kEndless: the others, if it has any.
[[nodiscard]] inline std::optional<Batch> finite_part(const Batch& batch) {
  const auto list = batch.steps.list();
  if (list.size() == 1) return std::nullopt;
  return Batch{batch.board, batch.moves, batch.starts,
               Steps(std::vector(list.begin(), list.end() - 1))};
}

/// Ends the curves of that part, or new ones, with a value each.
template <class Value>
[[nodiscard]] std::vector<Curve<Value>> with_endless(std::vector<Curve<Value>> curves,
                                                     const std::vector<Value>& last,
                                                     const Steps& steps) {
  curves.resize(last.size(), {steps, {}});
  for (std::size_t i = 0; i < last.size(); ++i) {
    curves[i].steps = steps;
    curves[i].values.push_back(last[i]);
  }
  return curves;
}

[[nodiscard]] inline double cases_of(const Batch& batch) {
  return static_cast<double>(batch.starts.size()) * static_cast<double>(batch.steps.size());
}

[[nodiscard]] inline double move_count(const Moves& moves) {
  return static_cast<double>(moves.list().size());
}

}  // namespace knightwalk::exact_detail
