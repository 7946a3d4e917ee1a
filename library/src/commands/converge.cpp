#include <algorithm>
#include <set>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

bool report_convergence(const Grid& grid, const ConvergeOptions& options, const Output& output,
                        const Progress& progress) {
  const auto writer = convergence_writer(grid, options, with_sources(output, options.machine));
  std::set<std::string> methods;
  for (const MethodBudget& budget : options.budgets) methods.insert(budget.method->name);
  std::uint64_t missing =
      count_cases(grid) * (options.estimators.empty() ? methods.size() : options.estimators.size());
  if (options.simulator) missing += count_cases(grid);
  const auto take = [&](const Convergence& found) {
    --missing;
    writer->add(found);
  };
  converge(grid, options, take, progress);
  writer->finish(missing);
  return missing == 0;
}

namespace library_detail {
namespace {

/// Takes the simulator's own walks out of the call. Of plain walks, it gets what a plain program
/// can do in minutes.
void add_simulator(Call& call, ConvergeOptions& options) {
  constexpr std::string_view kOwn = "simulator=";
  options.simulator = simulator_from(call);
  if (!options.simulator) return;
  std::vector<std::string> texts = call.texts("walks");
  const auto own = std::ranges::find_if(texts, [&](auto& text) { return text.starts_with(kOwn); });
  const auto plain =
      std::ranges::find_if(texts, [](auto& text) { return text.find('=') == std::string::npos; });
  if (own != texts.end()) {
    options.simulator_walks = parse_budgets(own->substr(kOwn.size()), "`walks`");
    texts.erase(own);
    call.set("walks", Input::List(texts.begin(), texts.end()));
  } else if (plain != texts.end()) {
    std::vector<std::uint64_t> list = parse_budgets(*plain, "`walks`");
    std::erase_if(list, [](std::uint64_t walks) { return walks > kDefaultWalks; });
    if (!list.empty()) options.simulator_walks = list;
  }
}

Status run_converge(Call& call) {
  const Grid grid = names_a_problem(call) ? grid_from(call) : grid_of({});
  ConvergeOptions options{.seed = seed_from(call), .machine = machine_from(call)};
  add_simulator(call, options);
  const auto engine = engine_from(call);
  options.budgets = budget_lists_from(
      call, converge_budgets(engine ? SimMethod::reference : converge_method(grid)),
      converge_budgets);
  // Walks to the end and totals lack the fastest kernels.
  if (!call.has("walks") && has_layers({grid.steps.longest(), grid.quantity}))
    std::erase_if(options.budgets, [](const MethodBudget& budget) {
      return !budget.method->budget.goes_by_cells && budget.walks > Budgeting().largest_trial;
    });
  if (options.simulator && call.given({"method", "walks"}) == 0)
    std::erase_if(options.budgets, [&](const MethodBudget& budget) {
      return budget.walks > options.simulator_walks.back();
    });
  if (engine) {
    const SimMethod method = engine_estimator(*engine);
    for (MethodBudget& budget : options.budgets) budget.method = method;
  }
  options.replicates = call.count("replicates", 2, kMaxReplicates).value_or(options.replicates);
  options.confidence = confidence_from(call);
  options.precision = call.ratio("precision").value_or(options.precision);
  options.interval =
      call.choice("interval", kIntervalMethods, "interval").value_or(options.interval);
  const auto counts = [&](const MethodBudget& budget) {
    return budget.method->serving(grid.quantity).counts_survivors();
  };
  if (call.has("interval") && std::ranges::none_of(options.budgets, counts)) {
    throw BadInput(options.budgets.front().method->name +
                   (grid.quantity.is_total()
                        ? " has only one interval for a total"
                        : " counts no survivors, and has only Student's interval") +
                   "; leave out `interval`");
  }
  return carry_out({grid, options}, call);
}

}  // namespace

Command converge_entry() {
  const OptionGroup experiment{
      "The experiment",
      {methods_option("population; for ever or a total, walkers, or splitting if walks are long",
                      false),
       budget_lists_option("1e7"),
       {"replicates", "R", "Independent runs at each budget", "200"},
       {"precision", "E", "Say how many walks this relative half-width takes", "1%"},
       shared_option("engine"),
       shared_option("seed"),
       shared_option("confidence"),
       shared_option("interval")}};
  return {.name = "converge",
          .summary = "Measure an estimator's error and coverage as the walks grow.",
          .operands = short_form(),
          .groups = {problem_options(),
                     experiment,
                     {"Your simulator beside ours", simulator_options()},
                     long_run_options(),
                     running_options()},
          .usual = {"method", "walks", "replicates", "simulator", "board", "chain", "target",
                    "start", "steps", "seed", "format", "report"},
          .notes = "With no problem given, it is 8 10 0 0.",
          .examples = {"`method walkers,rosenbluth,importance` `walks 1e3..1e5`",
                       "8 20 0 0 `walks 1e3` `interval wald` `report wald`",
                       "`board 8` `start center` `reward time`"},
          .run = run_converge};
}

}  // namespace library_detail
}  // namespace knightwalk
