#include "cli/budgets.hpp"
#include "cli/commands/table.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kPowerFooter =
    R"(With no problem given, the grid is a small one on which every planted bug shows.

Examples:
  knightwalk power --replicates 1
  knightwalk power 8 30 0 0 --method population --walks 1e3..1e12 --plant slight-bias)";

ExitCode run_power(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Grid grid = names_a_problem(arguments) ? grid_from(arguments) : power_grid();
  PowerOptions options{.seed = seed_from(arguments), .machine = machine_from(arguments)};
  options.budgets = budget_lists_from(arguments, options.budgets, power_budgets);
  for (const std::string& name : split(arguments.text("--plant").value_or(""), ","))
    options.bugs.push_back(value_named(kBugs, name, "bug"));
  options.replicates =
      arguments.count("--replicates", 1, kMaxReplicates).value_or(options.replicates);
  options.alpha = arguments.ratio("--alpha").value_or(options.alpha);
  options.tolerance = arguments.ratio("--tolerance").value_or(options.tolerance);
  Coordinator coordinator({}, {}, call.workers);
  if (call.workers.helpers > 0) options.dispatcher = &coordinator;
  report_power(grid, options, call.output, call.progress);
  return ExitCode::done;
}

}  // namespace

Command power_entry() {
  const OptionGroup judging{"Judging",
                            {{"--plant", "BUGS", "Only these of the planted bugs [all]"},
                             methods_option("walkers,splitting"),
                             {"--walks", "LIST",
                              "Budgets: 1e4,1e6 or 1e3..1e9, or METHOD=LIST for one "
                              "method;\nif population, splitting or mesh is listed too, walkers "
                              "stop\nat 1e6 unless walkers=LIST is given",
                              true},
                             {"--replicates", "R", "Independent validations at each budget [5]"},
                             alpha_option(),
                             tolerance_option("1e-12"),
                             seed_option()}};
  return {"power",      "Find which planted bugs a validation catches, by budget.",
          short_form(), {problem_options(), judging, running_options()},
          kPowerFooter, run_power};
}

}  // namespace knightwalk::cli
