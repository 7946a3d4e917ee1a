#include "validate/src/budget.hpp"

#include <algorithm>
#include <set>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::validate_detail {

std::vector<PlannedMethod> planned_methods(const ValidateOptions& options) {
  std::vector<PlannedMethod> methods;
  std::set<const Estimator*> seen;
  for (const MethodBudget budget : options.budgets) {
    methods.push_back({&estimator_of(budget.method)});
    if (budget.walks != 0) methods.back().walks = budget.walks;
    // A pass has one population for all its starts, and a larger one costs no more.
    if (budget.walks == 0 && methods.back().estimator->pass) methods.back().walks = kMaxWalks;
    seen.insert(methods.back().estimator);
  }
  if (methods.empty() || seen.size() < methods.size()) {
    throw BadInput("list at least one simulation method, and each only once");
  }
  for (PlannedMethod& method : methods) {
    const bool is_open = method.estimator->goes_by_cells ||
                         (options.resolve && method.estimator == &sharpest_of(methods));
    if (!method.walks && !is_open) method.walks = kDefaultWalks;
  }
  return methods;
}

double planned_resolve(const ValidateOptions& options) {
  const auto is_open = [](MethodBudget budget) {
    return estimator_of(budget.method).goes_by_cells && budget.walks == 0;
  };
  const bool any_open = std::any_of(options.budgets.begin(), options.budgets.end(), is_open);
  return options.resolve.value_or(any_open ? kDefaultResolve : kResolveOfFixedWalks);
}

const Estimator& sharpest_of(const std::vector<PlannedMethod>& methods) {
  // They all point into estimators(), whose order is that of sharpness.
  const auto is_blunter = [](PlannedMethod a, PlannedMethod b) {
    return a.estimator < b.estimator;
  };
  return *std::max_element(methods.begin(), methods.end(), is_blunter)->estimator;
}

}  // namespace knightwalk::validate_detail
