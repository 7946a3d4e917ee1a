#include <fmt/format.h>

#include "cli/commands/table.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kLifetimeFooter =
    R"(The lifetime is the number of moves, up to and including the one that loses the piece.

Examples:
  knightwalk lifetime 8 0 0
  knightwalk lifetime --board 3..20 --start uniform --moves king)";

ExitCode run_lifetime(const Invocation& call) {
  Arguments arguments = call.arguments;
  if (std::vector<std::string>& words = arguments.positionals; !words.empty()) {
    if (words.size() != 3) {
      throw BadInput(
          fmt::format("the short form takes 3 values here, N ROW COL as in 8 0 0, but found {} "
                      "beginning with {}",
                      words.size(), in_quotes(words.front())));
    }
    words.insert(words.begin() + 1, "0");
  }
  std::ignore = machine_from(arguments);  // It takes one thread, but a bad option is still told.
  report_lifetimes(grid_from(arguments), call.output, call.progress);
  return ExitCode::done;
}

}  // namespace

Command lifetime_entry() {
  OptionGroup problem = problem_options();
  std::erase_if(problem.options, [](const Option& option) { return option.names == "--steps"; });
  return {"lifetime",
          "How long does the piece last?",
          {"problem", "", "N ROW COL: an N x N board and the start", true},
          {problem, running_options()},
          kLifetimeFooter,
          run_lifetime};
}

}  // namespace knightwalk::cli
