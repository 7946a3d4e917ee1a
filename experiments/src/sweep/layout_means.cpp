#include "experiments/src/sweep/layout_means.hpp"

#include "exact/src/methods.hpp"
#include "knightwalk/model/layouts.hpp"

namespace knightwalk::experiments_detail {

LayoutMeans::LayoutMeans(const Batch& batch)
    : steps_(batch.steps.size()), means_(batch.starts.size() * steps_) {}

void LayoutMeans::add(const std::vector<Curve<Probability>>& curves) {
  for (std::size_t start = 0; start < curves.size(); ++start) {
    for (std::size_t listed = 0; listed < steps_; ++listed)
      add(start, listed, curves[start].values[listed]);
  }
}

Batch without_traps(Batch batch) {
  Lattice rules = batch.board.lattice();
  rules.traps = Traps{.layout = 0};
  batch.board = batch.board.with_rules(rules);
  return batch;
}

LayoutInterval exact_interval(const LayoutMean& found, const Problem& problem, double confidence,
                              Probability most) {
  const double density = problem.board.lattice().traps.value_or(Traps()).density;
  if (density == 0 || density == 1 || problem.steps == 0 || found.mean() == HUGE_VAL)
    return {found.mean(), found.mean()};
  return found.interval(confidence, most);
}

LayoutMeans solve_layouts(const Batch& batch, ExactMethod method, const LayoutSolver& solve_one,
                          const Machine& machine, const Progress& progress) {
  LayoutMeans means(batch);
  const exact_detail::Cost cost = exact_detail::layout_cost(batch, method);
  for_each_layout(batch, progress, machine, cost.seconds, cost.bytes, solve_one,
                  [&](const auto& curves) { means.add(curves); });
  return means;
}

}  // namespace knightwalk::experiments_detail
