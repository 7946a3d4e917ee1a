#include "validate/src/budget.hpp"

#include <algorithm>
#include <set>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

std::vector<MethodBudget> settled_methods(const ValidateOptions& options) {
  std::vector<MethodBudget> methods = options.budgets;
  std::set<SimMethod> seen;
  for (MethodBudget& budget : methods) seen.insert(budget.method = chosen_method(budget.method));
  if (methods.empty() || seen.size() < methods.size()) {
    throw BadInput("list at least one simulation method, and each only once");
  }
  const SimMethod sharpest = sharpest_method(methods);
  for (MethodBudget& budget : methods) {
    const bool is_open =
        goes_by_cells(budget.method) || (options.resolve && budget.method == sharpest);
    if (budget.walks == 0 && !is_open) budget.walks = kDefaultWalks;
  }
  return methods;
}

double settled_resolve(const ValidateOptions& options) {
  const bool any_open =
      std::any_of(options.budgets.begin(), options.budgets.end(),
                  [](auto budget) { return goes_by_cells(budget.method) && budget.walks == 0; });
  return options.resolve.value_or(any_open ? kDefaultResolve : kResolveOfFixedWalks);
}

SimMethod sharpest_method(const std::vector<MethodBudget>& methods) {
  for (const SimMethod method : {SimMethod::splitting, SimMethod::population, SimMethod::walkers}) {
    const auto is_it = [&](MethodBudget budget) { return budget.method == method; };
    if (std::any_of(methods.begin(), methods.end(), is_it)) return method;
  }
  return SimMethod::reference;
}

}  // namespace knightwalk
