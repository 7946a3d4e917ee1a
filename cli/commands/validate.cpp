#include "cli/budgets.hpp"
#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"
#include "cli/subject.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kValidateFooter = R"(With no problem given, the grid is --board 1..25 --steps 0..100.
Exit codes: 0 pass, 1 fail, 3 inconclusive.

Examples:
  knightwalk validate --board 3..12 --steps 0..50 --resolve 1e-6
  knightwalk validate --board 5x8 --steps 0..5 --plant swapped-axes
  knightwalk validate 8 10 0 0 --method reference,walkers --walks walkers=1e8)";

ExitCode run_validate(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Subject subject = subject_from(arguments, arguments.text("--exact-method"));
  ValidateOptions options{.resolve = arguments.ratio("--resolve"),
                          .machine = machine_from(arguments)};
  options.budgets = budgets_from(arguments, options.budgets);
  options.seed = seed_from(arguments);
  options.alpha = arguments.ratio("--alpha").value_or(options.alpha);
  options.tolerance = arguments.ratio("--tolerance").value_or(options.tolerance);
  options.abs_tolerance = arguments.ratio("--abs-tolerance").value_or(options.abs_tolerance);
  return carry_out({subject.cases, options, subject.solver}, call);
}

}  // namespace

Command validate_entry() {
  const OptionGroup solver = solver_options(
      {"--exact-method", "NAME", choices(kExactMethods) + " [auto]"}, tolerance_option("1e-12"));
  const OptionGroup judging{
      "Judging",
      {methods_option("walkers,splitting"),
       {"--walks", "N",
        "Walks for each start, or METHOD=N for one method; walkers\nbeside a sharper method keep "
        "1e6 [what --resolve takes]",
        true},
       {"--resolve", "E",
        "The relative error that every case must be able to expose\n[1e-5; with --walks, or "
        "walkers alone, 0.5]"},
       alpha_option(),
       seed_option(),
       {"--show", "WHICH",
        "The cases to list: " + choices(kShows) + "\n[failed; as text, the ten smallest]"}}};
  return {
      "validate",      "Do a solver and the simulation agree on a whole grid?",
      short_form(),    {problem_options(), solver, judging, long_run_options(), running_options()},
      kValidateFooter, run_validate};
}

}  // namespace knightwalk::cli
