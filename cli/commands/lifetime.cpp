#include <fmt/format.h>

#include "cli/commands/table.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kLifetimeFooter =
    R"(The lifetime is the number of moves, up to and including the one that loses the piece.

Examples:
  knightwalk lifetime 8 0 0
  knightwalk lifetime 8 0 0 --steps 20
  knightwalk lifetime --board 3..20 --start uniform --moves king)";

/// One number stands for all steps up to it. No walk ends in step 0.
Steps ending_steps(const std::string& text) {
  const Steps listed = parse_steps(text);
  require(listed.last() > 0 && listed.last() <= kMaxStepsOneByOne,
          "--steps of lifetime must end at 1 to 1,000,000; leave it out for the mean alone");
  if (listed.size() == 1) return Steps::range(1, listed.last());
  return Steps(std::vector(listed.list().begin() + (listed[0] == 0 ? 1 : 0), listed.list().end()));
}

ExitCode run_lifetime(const Invocation& call) {
  Arguments arguments = call.arguments;
  const std::optional<std::string> steps = arguments.text("--steps");
  arguments.values["--steps"].clear();
  if (std::vector<std::string>& words = arguments.positionals; !words.empty()) {
    if (words.size() != 3) {
      throw BadInput(
          fmt::format("the short form takes 3 values here, N ROW COL as in 8 0 0, but found {} "
                      "beginning with {}",
                      words.size(), in_quotes(words.front())));
    }
    words.insert(words.begin() + 1, "0");
  }
  Grid grid = grid_from(arguments);
  if (steps) grid.steps = ending_steps(*steps);
  report_lifetimes(grid, {steps.has_value(), confidence_from(arguments), machine_from(arguments)},
                   call.output, call.progress);
  return ExitCode::done;
}

}  // namespace

Command lifetime_entry() {
  OptionGroup problem = problem_options();
  for (Option& option : problem.options) {
    if (option.names == "--steps")
      option = {"--steps", "K",
                "Add the chance that the walk ends in exactly each step up to K,\nor in each of a "
                "list of steps"};
  }
  return {"lifetime",
          "Compute how many steps a walk lasts.",
          {"problem", "", "N ROW COL: an N x N board and the start", true},
          {problem, layout_options(), running_options()},
          kLifetimeFooter,
          run_lifetime};
}

}  // namespace knightwalk::cli
