#include "cli/commands/table.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kExactFooter = R"(Examples:
  knightwalk exact 8 5000 0 0
  knightwalk exact 8 1e12 0 0
  knightwalk exact 8 10 0 0 --method fraction
  knightwalk exact 8 10 0 0 --distribution
  knightwalk exact --board 5x8 --steps 0..10 --start a1 --start center
  knightwalk exact --board 1..25 --steps 100 --start uniform --moves king --format csv
  knightwalk exact --board 64 --edges wrap --moves wazir --traps 0.1%,1% --start center --steps 100)";

ExitCode run_exact(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Grid grid = grid_from(arguments);
  const ExactOptions options{
      arguments.choice("--method", kExactMethods, "exact method").value_or(ExactMethod::automatic),
      arguments.count("--digits", 1, kMaxDigits), machine_from(arguments),
      confidence_from(arguments)};
  require(grid.steps[0] != kEndless || options.method == ExactMethod::automatic ||
              options.method == ExactMethod::markov || options.method == ExactMethod::fraction,
          "only the methods markov and fraction take --steps inf; leave out --method");
  if (arguments.has("--distribution")) {
    require(options.method == ExactMethod::automatic || options.method == ExactMethod::table,
            "--distribution has only the method table; leave out --method");
    report_distributions(grid, options.digits, call.output, call.progress);
  } else {
    report_exact(grid, options, call.output, call.progress);
  }
  return ExitCode::done;
}

}  // namespace

Command exact_entry() {
  const OptionGroup solving{"Solving",
                            {{"--method", "NAME", choices(kExactMethods) + " [auto]"},
                             {"--digits", "D", "Give this many significant digits, all correct"},
                             {"--distribution", "", "Say where the surviving piece stands"}}};
  return {"exact",      "Compute the probability exactly.",
          short_form(), {problem_options(), solving, layout_options(), running_options()},
          kExactFooter, run_exact};
}

}  // namespace knightwalk::cli
