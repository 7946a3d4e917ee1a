#include "knightwalk/library/figure_sources.hpp"

#include "knightwalk/base/errors.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/stats/coverage.hpp"

namespace knightwalk {
namespace {

std::vector<Curve<Probability>> affordable_curves(Batch batch, const Machine& machine) {
  constexpr double kMostSeconds = 3;
  std::vector<std::int64_t> steps(batch.steps.list().begin(), batch.steps.list().end());
  for (; !steps.empty(); steps.resize(steps.size() * 3 / 4)) {
    batch.steps = Steps(steps);
    try {
      if (solve_seconds(batch, ExactMethod::automatic) <= kMostSeconds)
        return solve(batch, ExactMethod::automatic, {}, machine);
    } catch (const TooExpensive&) {
      continue;  // Too large for any method, but fewer steps may not be.
    }
  }
  return {};
}

}  // namespace

FigureSources figure_sources(const Machine& machine) {
  return {
      .exact_curves = [machine](const Batch& batch) { return affordable_curves(batch, machine); },
      .coverage = exact_coverage,
      .interval = [](Tally tally) { return confidence_interval(tally); },
      .rounding_bound = table_rounding};
}

}  // namespace knightwalk
