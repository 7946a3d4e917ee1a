// The sweeps of the exact solvers.
#include "experiments/src/sweep/batches.hpp"
#include "knightwalk/experiments/sweep.hpp"

namespace knightwalk {

using namespace experiments_detail;

void solve_grid(const Grid& grid, const ExactOptions& options,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress) {
  require_confidence(options.confidence);
  const bool may_hold_fractions = options.method == ExactMethod::fraction || options.digits;
  for_each_batch(
      grid, may_hold_fractions ? kCasesTogether / 16 : kCasesTogether,
      [&](const Batch& batch) {
        return solve_seconds(batch, chosen_method(batch, options.method, options.digits));
      },
      [&](const Batch& batch, const Progress& part) { solve_cases(batch, options, take, part); },
      progress);
}

void distribution_grid(const Grid& grid, const DistributionOptions& options,
                       const std::function<void(const Distribution&)>& take,
                       const Progress& progress) {
  for_each_batch(
      grid, kCasesTogether,
      [&](const Batch& batch) { return distribution_seconds(batch, options); },
      [&](const Batch& batch, const Progress& part) { distributions(batch, options, take, part); },
      progress);
}

void lifetime_grid(const Grid& grid, const LifetimeOptions& options,
                   const std::function<void(const LifetimeCase&)>& take, const Progress& progress) {
  require_confidence(options.confidence);
  Grid asked = grid;
  if (!options.has_steps) asked.steps = {models_of(grid).front().horizon_at(0)};
  for_each_batch(
      asked, kCasesTogether,
      [&](const Batch& batch) { return lifetime_cases_seconds(batch, options); },
      [&](const Batch& batch, const Progress& part) { lifetime_cases(batch, options, take, part); },
      progress);
}

}  // namespace knightwalk
