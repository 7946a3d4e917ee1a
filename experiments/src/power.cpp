#include "knightwalk/experiments/power.hpp"

#include <numeric>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/sim/estimator.hpp"

namespace knightwalk {

namespace {

std::vector<BugPower> empty_rows(const Grid& grid, const PowerOptions& options) {
  std::vector<BugPower> rows;
  rows.reserve(options.bugs.size());
  for (const Bug bug : options.bugs) rows.push_back({bug});
  if (rows.empty()) {
    for (const auto& bug : kBugs) {
      if (can_plant(bug.value, grid)) rows.push_back({bug.value});
    }
  }
  rows.push_back({std::nullopt});
  return rows;
}

std::vector<Solver> solvers_of(const std::vector<BugPower>& rows) {
  std::vector<Solver> solvers;
  solvers.reserve(rows.size());
  for (const BugPower& row : rows) solvers.push_back(row.bug ? planted(*row.bug) : Solver());
  return solvers;
}

ValidateOptions one_validation(const PowerOptions& options, const MethodBudget& budget,
                               std::uint64_t replicate) {
  return {.budgets = {budget},
          .seed = options.seed,
          .replicate = replicate,
          .alpha = options.alpha,
          .tolerance = options.tolerance,
          .machine = options.machine,
          .dispatcher = options.dispatcher};
}

void record(const Verdict& verdict, BugPower& row) {
  row.shows = verdict.differs_from_table;
  if (!verdict.first_failure) return;
  Detection& detection = row.detections.back();
  ++detection.caught;
  if (!detection.smallest ||
      is_smaller(verdict.first_failure->problem, detection.smallest->problem)) {
    detection.smallest = verdict.first_failure;
    detection.smallest->replay.clear();
  }
}

}  // namespace

Grid power_grid() {
  // A rectangle for swapped axes, a side past 10 for joined digits, and rare cases at 100 steps.
  return {.boards = parse_boards("3,4x6,8,12"), .steps = {0, 1, 2, 3, 11, 30, 100}};
}

std::vector<MethodBudget> power_budgets(const SimMethod& method) {
  const Estimator& estimator = estimator_of(method);
  const bool sharp = estimator.budget.goes_by_cells;
  // A grid has many starts, so it stops a decade short of an experiment on one.
  const std::uint64_t last = estimator.budget.largest_trial / 10;
  std::vector<MethodBudget> budgets{{method, sharp ? kDefaultWalks : 1'000}};
  while (budgets.back().walks < (sharp ? kMaxWalks : last)) {
    budgets.push_back({method, budgets.back().walks * (sharp ? 1'000 : 10)});
  }
  return budgets;
}

std::vector<MethodBudget> usual_power_budgets(const Grid& grid) {
  std::vector<MethodBudget> budgets;
  if (can_follow_walks(grid)) budgets = power_budgets(SimMethod::walkers);
  // For ever, splitting would solve the whole model again from each start.
  const bool takes_mesh = !grid.steps.longest().is_steps() &&
                          SimMethod::mesh->why_not_for(models_of(grid).front()).empty();
  for (const MethodBudget& budget :
       power_budgets(takes_mesh ? SimMethod::mesh : SimMethod::splitting))
    budgets.push_back(budget);
  return budgets;
}

std::vector<MethodBudget> power_budgets() { return usual_power_budgets(Grid()); }

std::vector<BugPower> power(const Grid& grid, const PowerOptions& options,
                            const Progress& progress) {
  if (options.replicates == 0) throw BadInput("ask for at least one replicate");
  const std::vector<MethodBudget>& budgets = options.budgets;
  if (budgets.empty()) throw BadInput("list at least one budget");
  std::vector<BugPower> rows = empty_rows(grid, options);

  const std::vector<Solver> solvers = solvers_of(rows);

  std::vector<double> seconds;
  seconds.reserve(budgets.size());
  for (const MethodBudget& budget : budgets) {
    seconds.push_back(validation_seconds(grid, solvers, one_validation(options, budget, 0)));
  }
  const double all_seconds = std::accumulate(seconds.begin(), seconds.end(), 0.0) *
                             static_cast<double>(options.replicates);
  require_time(all_seconds, "this table", "ask for fewer walks or replicates, or a smaller grid");

  Stages stages(progress, all_seconds);
  for (std::size_t budget = 0; budget < budgets.size(); ++budget) {
    for (BugPower& row : rows) row.detections.push_back({budgets[budget]});
    for (std::uint64_t replicate = 0; replicate < options.replicates; ++replicate) {
      const std::vector<Verdict> verdicts =
          validate_each(grid, solvers, one_validation(options, budgets[budget], replicate),
                        stages.next(seconds[budget]));
      for (std::size_t row = 0; row < rows.size(); ++row) record(verdicts[row], rows[row]);
    }
  }
  return rows;
}

}  // namespace knightwalk
