// Settles what a validation's options leave open: its methods, their walks and the resolution.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "validate/src/schedule.hpp"

namespace knightwalk {

using namespace validate_detail;

namespace {

bool goes_by_cells(const MethodBudget& budget) { return budget.method->budget.goes_by_cells; }

/// Puts a budget that is listed beside `automatic` in the place of the one that was chosen.
void override_choice(std::vector<MethodBudget>& chosen, const MethodBudget& listed, bool is_new) {
  auto place = std::ranges::find(chosen, listed.method, &MethodBudget::method);
  // The sharp methods are those that are tested by the table's bound on their variance.
  if (place == chosen.end() && is_new && listed.method->noise->needs_variance_table())
    place = std::ranges::find_if(chosen, goes_by_cells);
  if (place == chosen.end()) {
    throw BadInput(fmt::format("`walks` names {}, which is not run; list the methods in `method`",
                               listed.method.name()));
  }
  *place = {listed.method, listed.walks != 0 ? listed.walks : place->walks};
}

/// Whether no number of steps bounds some walks.
bool any_unbounded(const Cases& cases) { return !cases.outline().steps.longest().is_steps(); }

/// For a method whose time goes by its walks. Nothing bounds the length of a walk to the end, so
/// those are held to a time for the whole grid.
std::uint64_t default_walks(const Cases& cases, const SimMethod& method, Plan* plan) {
  const Batch batch = batches_of(cases, {.cases = 1})().value();
  const auto usual = [&] {
    return std::min(kDefaultWalks,
                    usual_walks(batch.problem(0, batch.steps.size() - 1), estimator_of(method)));
  };
  if (!any_unbounded(cases)) return usual();
  const auto choose = [&] {
    const std::uint64_t walks = usual();
    const double seconds = can_follow_walks(cases) ? kChosenBudgetSeconds : kSecondsIfCutOff;
    const double share = seconds / Schedule(cases, {{method, walks}}).cost().walks;
    return JobPlan{method, share < 1 ? round_budget(share * static_cast<double>(walks)) : walks};
  };
  return planned(plan, {fmt::format("usual {}", method.name())}, choose).walks;
}

}  // namespace

bool can_follow_walks(const Cases& cases) {
  return std::ranges::all_of(cases.grids(), [](const Grid& grid) {
    return grid.steps.longest().is_steps() ||
           std::ranges::all_of(grid.models, [&](const Model& model) {
             const Start start = grid.steps.has_times()
                                     ? StartList(model, grid.starts).part(0, 1).front()
                                     : Start::uniform();
             return SimulationCost(SimJob{model, start, grid.steps, 0, 1, grid.quantity})
                 .can_follow_walks();
           });
  });
}

std::vector<MethodBudget> automatic_budgets(const Cases& cases) {
  constexpr double kLeastSeconds = 0.1;
  constexpr double kMostSecondsOfAStep = 2.5e-7;
  constexpr double kFewestWalks = 500;
  constexpr double kStepsForEver = 200;
  constexpr double kMostSecondsForEver = 2;
  const std::vector<Model> models = cases.outline().models;
  const auto applies = [&](const SimMethod& method) {
    return std::ranges::all_of(
        models, [&](const Model& model) { return method->why_not_for(model).empty(); });
  };
  std::vector<PlannedMethod> usual{{SimMethod::walkers, kDefaultWalks}};
  if (applies(SimMethod::mesh)) usual.emplace_back(SimMethod::mesh);
  const ValidationCost others = Schedule(cases, usual).cost();
  const double mesh = usual.size() > 1 ? others.passes : HUGE_VAL;
  const double splitting = Schedule(cases, {PlannedMethod(SimMethod::splitting)}).cost().walks;
  for (const Grid& grid : cases.grids()) {
    const Horizon horizon = grid.steps.has_times() ? grid.steps.horizon(0) : grid.steps.longest();
    const auto is_whole = [&](const Model& model) { return can_split_whole(model, horizon); };
    // After some steps it needs only the states within reach, but those of each start anew.
    const bool needs_all =
        has_layers({horizon, grid.quantity}) || grid.models.front().start_count() > 1;
    if (needs_all && !std::ranges::all_of(grid.models, is_whole)) return {{SimMethod::walkers}};
  }
  const MethodBudget sharp{splitting < mesh ? SimMethod::splitting : SimMethod::mesh};
  const double rest = others.judging + std::min(mesh, splitting);

  // Walkers need not match the time that tables and passes spend on the cells around the starts.
  double steps = 0;
  bool has_finite = false;
  for (const Grid& grid : cases.grids()) {
    const std::span<const std::int64_t> listed = grid.steps.list();
    has_finite = has_finite || !listed.empty();
    steps += static_cast<double>(count_cases(grid)) / static_cast<double>(grid.steps.size()) *
             std::max(grid.steps.longest().is_steps() ? 0 : kStepsForEver,
                      listed.empty() ? 0 : static_cast<double>(listed.back() + 1));
  }
  // Walks that are cut off still bear on the finite horizons.
  if (any_unbounded(cases) &&
      (others.walks * kFewestWalks / kDefaultWalks > std::max(kMostSecondsForEver, rest) ||
       !(has_finite || can_follow_walks(cases))))
    return {sharp};
  const double seconds = std::max(kLeastSeconds, std::min(rest, kMostSecondsOfAStep * steps));
  const double walks =
      std::max(kFewestWalks, kDefaultWalks * std::min(1.0, seconds / others.walks));
  // Two digits are enough for a budget.
  std::uint64_t unit = 1;
  while (walks >= 100.0 * static_cast<double>(unit)) unit *= 10;
  return {{SimMethod::walkers, static_cast<std::uint64_t>(walks) / unit * unit}, sharp};
}

std::vector<MethodBudget> planned_budgets(const Cases& cases, std::vector<MethodBudget> budgets,
                                          std::vector<MethodBudget> earlier) {
  const auto automatic = std::ranges::find(budgets, SimMethod::automatic, &MethodBudget::method);
  if (automatic == budgets.end()) return budgets;
  const std::uint64_t walks = automatic->walks;
  budgets.erase(automatic);
  const bool is_new = earlier.empty();
  std::vector<MethodBudget> chosen = is_new ? automatic_budgets(cases) : std::move(earlier);
  // A population follows from this run's walks or resolution, whatever the earlier one's was.
  const bool has_sharp = std::ranges::any_of(chosen, goes_by_cells);
  for (MethodBudget& budget : chosen) {
    if (goes_by_cells(budget) || (!has_sharp && walks != 0)) budget.walks = walks;
  }
  for (const MethodBudget& listed : budgets) override_choice(chosen, listed, is_new);
  if (walks != 0 && std::ranges::count(chosen, walks, &MethodBudget::walks) == 0)
    throw BadInput(
        "the `walks` without a method reach none here; name the method that they are for");
  return chosen;
}

std::vector<PlannedMethod> validate_detail::planned_methods(const Cases& cases,
                                                            const ValidateOptions& options) {
  std::vector<PlannedMethod> methods;
  std::set<SimMethod> seen;
  for (const MethodBudget& budget : options.budgets) {
    PlannedMethod& method = methods.emplace_back(budget.method);
    // A pass has one population for all its starts, and a larger one costs no more.
    if (method.is_pass) method.walks = kMaxWalks;
    if (budget.walks != 0) method.walks = budget.walks;
    seen.insert(method.method);
  }
  if (methods.empty() || seen.size() < methods.size())
    throw BadInput("list at least one simulation method, and each only once");
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const bool is_open =
        goes_by_cells(options.budgets[i]) || (options.resolve && i == sharpest_of(methods));
    if (!methods[i].walks && (!is_open || methods[i].runs > 1))
      methods[i].walks = default_walks(cases, methods[i].method, plan_of(options.dispatcher));
  }
  return methods;
}

double validate_detail::planned_resolve(const ValidateOptions& options) {
  const bool any_open = std::ranges::any_of(options.budgets, [](const MethodBudget& budget) {
    return goes_by_cells(budget) && budget.walks == 0;
  });
  return options.resolve.value_or(any_open ? kDefaultResolve : kResolveOfFixedWalks);
}

std::size_t validate_detail::sharpest_of(const std::vector<PlannedMethod>& methods) {
  // The built-in methods are listed by sharpness. Of a user's nothing is known.
  const auto rank = [](const PlannedMethod& method) {
    const auto found = std::ranges::find(estimators(), method.method.name(), &Estimator::name);
    return found == estimators().end() ? -1 : found - estimators().begin();
  };
  return std::ranges::max_element(methods, {}, rank) - methods.begin();
}

}  // namespace knightwalk
