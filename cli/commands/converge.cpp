#include <algorithm>

#include "cli/budgets.hpp"
#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"
#include "cli/simulator_options.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kConvergeFooter = R"(With no problem given, it is 8 10 0 0.

Examples:
  knightwalk converge --method walkers,rosenbluth,importance --walks 1e3..1e5
  knightwalk converge 8 20 0 0 --walks 1e3 --interval wald --report wald)";

/// Takes the simulator's own --walks out of the arguments. Of a plain one, it gets what a plain
/// program can do in minutes.
void add_simulator(Arguments& arguments, ConvergeOptions& options) {
  constexpr std::string_view kOwn = "simulator=";
  options.simulator = simulator_from(arguments);
  if (!options.simulator) return;
  std::vector<std::string>& texts = arguments.values["--walks"];
  const auto own = std::find_if(texts.begin(), texts.end(),
                                [&](const std::string& text) { return text.starts_with(kOwn); });
  const auto plain = std::find_if(texts.begin(), texts.end(), [](const std::string& text) {
    return text.find('=') == std::string::npos;
  });
  if (own != texts.end()) {
    options.simulator_walks = parse_budgets(own->substr(kOwn.size()), "--walks");
    texts.erase(own);
  } else if (plain != texts.end()) {
    std::vector<std::uint64_t> list = parse_budgets(*plain, "--walks");
    std::erase_if(list, [](std::uint64_t walks) { return walks > kDefaultWalks; });
    if (!list.empty()) options.simulator_walks = list;
  }
}

ExitCode run_converge(const Invocation& call) {
  Arguments arguments = call.arguments;
  const Grid grid = names_a_problem(arguments) ? grid_from(arguments) : grid_of({});
  ConvergeOptions options{.seed = seed_from(arguments), .machine = machine_from(arguments)};
  add_simulator(arguments, options);
  const auto engine = engine_from(arguments);
  options.budgets = budget_lists_from(
      arguments, engine ? converge_budgets(SimMethod::reference) : options.budgets,
      converge_budgets);
  if (options.simulator && !arguments.has("--method") && !arguments.has("--walks"))
    std::erase_if(options.budgets, [&](MethodBudget budget) {
      return budget.walks > options.simulator_walks.back();
    });
  if (engine) {
    options.estimators = {engine_estimator(*engine)};
    for (const MethodBudget budget : options.budgets) options.walks.push_back(budget.walks);
  }
  options.replicates =
      arguments.count("--replicates", 2, kMaxReplicates).value_or(options.replicates);
  options.confidence = arguments.ratio("--confidence").value_or(options.confidence);
  options.precision = arguments.ratio("--precision").value_or(options.precision);
  options.interval =
      arguments.choice("--interval", kIntervalMethods, "interval").value_or(options.interval);
  const auto counts = [](MethodBudget budget) {
    return estimator_of(budget.method).counts_survivors();
  };
  if (arguments.has("--interval") &&
      std::none_of(options.budgets.begin(), options.budgets.end(), counts)) {
    throw BadInput(estimator_of(options.budgets.front().method).name +
                   " counts no survivors, and has only Student's interval; leave out --interval");
  }
  return carry_out({grid, options}, call);
}

}  // namespace

Command converge_entry() {
  const OptionGroup experiment{
      "The experiment",
      {methods_option("population", false),
       {"--walks", "LIST",
        "Budgets: 1e4,1e6 or 1e3..1e9, or METHOD=LIST for one method;\nif population, splitting or "
        "mesh is listed too, walkers stop\nat 1e7 unless walkers=LIST is given",
        true},
       {"--replicates", "R", "Independent runs at each budget [200]"},
       {"--precision", "E", "Say how many walks this relative half-width takes [1%]"},
       engine_option(),
       seed_option(),
       confidence_option(),
       interval_option()}};
  return {"converge",
          "Measure an estimator's error and coverage as the walks grow.",
          short_form(),
          {problem_options(),
           experiment,
           {"Your simulator beside ours", simulator_options()},
           long_run_options(),
           running_options()},
          kConvergeFooter,
          run_converge};
}

}  // namespace knightwalk::cli
