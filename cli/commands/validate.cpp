#include <ostream>

#include "cli/budgets.hpp"
#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"
#include "cli/subject.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kValidateFooter = R"(With no problem given, the grid is --board 1..25 --steps 0..100.
Exit codes: 0 pass, 1 fail, 3 inconclusive, 4 the solver crashed or hung.

Examples:
  knightwalk validate --board 3..12 --steps 0..50 --method auto --resolve 1e-6
  knightwalk validate --board 5x8 --steps 0..5 --plant swapped-axes
  knightwalk validate 8 10 0 0 --method reference,walkers --walks walkers=1e8)";

/// Points to auto where it is much faster than the default, and takes it where that is refused.
void consider_auto(const Cases& cases, ValidateOptions& options, const Invocation& call) {
  constexpr double kNoticeableSeconds = 3;
  std::optional<double> seconds;
  try {
    seconds = validation_seconds(cases, options);
  } catch (const TooExpensive&) {
    // Many shards or ranks may manage the default, and a store must keep its methods.
    if (call.arguments.has("--store") || call.workers.helpers > 0) return;
  }
  if (seconds && *seconds < kNoticeableSeconds) return;
  ValidateOptions automatic = options;
  automatic.budgets = automatic_budgets(cases);
  const double faster = validation_seconds(cases, automatic);
  if (!seconds) {
    options = automatic;
  } else if (*seconds > 5 * faster) {
    call.output.remarks.get() << "--method auto would be several times as fast on this grid.\n";
  }
}

ExitCode run_validate(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Subject subject = subject_from(arguments, arguments.text("--exact-method"));
  require(subject.solutions.empty(),
          "a validation is of one solver; name one file, or use check for several");
  ValidateOptions options{.resolve = arguments.ratio("--resolve"),
                          .machine = machine_from(arguments)};
  const bool is_automatic =
      asks_for_auto(arguments) ||
      (!subject.cases.grids().front().boards.front().is_plain() && !arguments.has("--method"));
  options.budgets = budgets_from(
      arguments, is_automatic ? automatic_budgets(subject.cases) : options.budgets, is_automatic);
  options.seed = seed_from(arguments);
  options.alpha = arguments.ratio("--alpha").value_or(options.alpha);
  options.tolerance = arguments.ratio("--tolerance").value_or(options.tolerance);
  options.abs_tolerance = arguments.ratio("--abs-tolerance").value_or(options.abs_tolerance);
  if (!is_automatic && !arguments.has("--method") && !arguments.has("--walks"))
    consider_auto(subject.cases, options, call);
  return carry_out({subject.cases, options, subject.solver}, call);
}

}  // namespace

Command validate_entry() {
  const OptionGroup solver = solver_options(
      {"--exact-method", "NAME", choices(kExactMethods) + " [auto]"}, tolerance_option("1e-12"));
  const OptionGroup judging{
      "Judging",
      {methods_option("walkers,splitting; or auto, the fastest on a large grid"),
       {"--walks", "N",
        "Walks for each start, or METHOD=N for one method; walkers\nkeep 1e6 if population, "
        "splitting or mesh is listed too\n[as many as --resolve needs]",
        true},
       {"--resolve", "E",
        "The relative error that must be detectable in every case\n[1e-5; with --walks, or "
        "walkers alone, 0.5]"},
       alpha_option(),
       seed_option(),
       {"--show", "WHICH",
        "The cases to list: " + choices(kShows) + "\n[failed; as text, the ten smallest]"}}};
  return {
      "validate",      "Test a solver against simulation on a whole grid of cases.",
      short_form(),    {problem_options(), solver, judging, long_run_options(), running_options()},
      kValidateFooter, run_validate};
}

}  // namespace knightwalk::cli
