#include <algorithm>
#include <cmath>

#include "knightwalk/validate/validate.hpp"
#include "validate/src/schedule.hpp"

namespace knightwalk {

using namespace validate_detail;

std::vector<MethodBudget> automatic_budgets(const Cases& cases) {
  constexpr double kLeastSeconds = 0.1;
  constexpr double kMostSecondsOfAStep = 2.5e-7;
  constexpr double kFewestWalks = 500;
  const auto cost_of = [&](const std::vector<PlannedMethod>& methods) {
    return Schedule(cases, methods, CostModel::piloted).cost();
  };
  const ValidationCost others =
      cost_of({{&estimator_of(SimMethod::walkers), kDefaultWalks}, {&estimator_of(kMeshMethod)}});
  const double splitting = cost_of({{&estimator_of(SimMethod::splitting)}}).walks;

  // Walkers need not match the time that tables and passes spend on the cells around the starts.
  double steps = 0;
  for (const Grid& grid : cases.grids())
    steps += static_cast<double>(count_cases(grid)) / static_cast<double>(grid.steps.size()) *
             static_cast<double>(grid.steps.last() + 1);
  const double seconds = std::max(
      kLeastSeconds,
      std::min(others.judging + std::min(others.passes, splitting), kMostSecondsOfAStep * steps));
  const double walks =
      std::max(kFewestWalks, kDefaultWalks * std::min(1.0, seconds / others.walks));
  // Two digits are enough for a budget.
  std::uint64_t unit = 1;
  while (walks >= 100.0 * static_cast<double>(unit)) unit *= 10;
  return {{SimMethod::walkers, static_cast<std::uint64_t>(walks) / unit * unit},
          {splitting < others.passes ? SimMethod::splitting : kMeshMethod}};
}

}  // namespace knightwalk
