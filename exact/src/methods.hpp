/// The methods behind solve(). None checks its limits or takes an ensemble, unless it says so.
#pragma once

#include "exact/src/operator.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/exact/totals.hpp"

namespace knightwalk::exact_detail {

/// The table, by the plain recurrence on the model's graph.
[[nodiscard]] Curves solve_on_graph(const Operator& model, const Batch& batch,
                                    const Progress& progress, const Machine& machine);

/// The fractions, rounded, of any model and horizon. The cost is that of finite horizons.
[[nodiscard]] Curves solve_by_counting(const Batch& batch, const Progress& progress);
[[nodiscard]] Cost fraction_cost(const Batch& batch);

/// Without a limit on the steps, the gains and the losses each have at most this relative error.
inline constexpr double kErrorOfTotals = 1e-26;

/// The method markov on any model's listing, for the probability or a reward of one sign.
[[nodiscard]] Curves solve_by_powers(const Batch& batch, const Progress& progress);

/// Whether `auto` gives up the table for markov. Estimates are rough, and nobody notices a
/// millisecond.
[[nodiscard]] inline bool is_clearly_quicker(double seconds, double than) {
  return 2 * seconds + 1e-3 < than;
}

/// The mean total of a reward, at any horizon. The method is table or markov.
[[nodiscard]] Curves solve_totals(const Batch& asked, ExactMethod method, const Effort& effort);
/// As totals(). Only a time heeds the method.
[[nodiscard]] std::vector<Curve<Total>> totals_with(const Batch& asked, ExactMethod method,
                                                    const Progress& progress,
                                                    const Machine& machine);
[[nodiscard]] std::vector<Curve<Fraction>> totals_as_fractions(const Batch& asked,
                                                               const Progress& progress);

/// These take only a plain rectangle.
[[nodiscard]] Curves solve_by_memo(const BoardBatch& batch, const Progress& progress);
[[nodiscard]] Cost memo_cost(const BoardBatch& batch);
[[nodiscard]] Curves solve_by_simd(const Batch& batch, const Progress& progress,
                                   const Machine& machine);
[[nodiscard]] Cost simd_cost(const BoardBatch& batch);
[[nodiscard]] Curves solve_by_markov(const BoardBatch& batch, const Progress& progress);
[[nodiscard]] Cost markov_cost(const BoardBatch& batch);

/// The batch without the horizon ever, unless that is its only one.
[[nodiscard]] inline std::optional<Batch> finite_part(const Batch& batch) {
  const std::optional<Steps> steps = batch.steps.finite();
  if (!steps) return std::nullopt;
  return Batch{batch.model, batch.starts, *steps, batch.quantity};
}

/// Sends each kind of horizon to its method. `by_steps(batch)` gives curves, and `for_ever()` a
/// value for each start.
template <class BySteps, class ForEver>
[[nodiscard]] auto by_horizon(const Batch& batch, BySteps by_steps, ForEver for_ever) {
  if (!batch.steps.has_ever()) return by_steps(batch);
  const std::optional<Batch> finite = finite_part(batch);
  auto curves = finite ? by_steps(*finite) : decltype(by_steps(batch))();
  const auto last = for_ever();
  curves.resize(last.size(), {batch.steps, {}});
  for (std::size_t i = 0; i < last.size(); ++i) {
    curves[i].steps = batch.steps;
    curves[i].values.push_back(last[i]);
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
