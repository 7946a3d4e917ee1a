#include "replay.hpp"

#include <fmt/core.h>

#include <string_view>

namespace knightwalk {
namespace {

/// One word for a POSIX shell, whatever it holds.
std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string board_options(const Board& board, const std::string& file) {
  constexpr std::int64_t kMostHolesListed = 100;
  if (board.cells() - board.open_cells() > kMostHolesListed && !file.empty()) {
    return "--board-file=" + shell_word(file);
  }
  std::string options = "--board " + to_string(board);
  if (!board.has_holes()) return options;
  std::string holes;
  for (const Cell hole : board.holes()) holes += to_string(hole) + " ";
  holes.pop_back();
  return options + " --blocked " + shell_word(holes);
}

}  // namespace

std::string replay_command(const Failure& failure, const Grid& grid, const Solver& solver,
                           const ValidateOptions& options, double test_alpha) {
  const Problem& problem = failure.problem;
  std::string command = fmt::format("knightwalk validate {} --steps {} --start {}",
                                    board_options(problem.board, grid.board_file), problem.steps,
                                    to_string(problem.start));
  if (!problem.moves.is_knight()) command += " --moves=" + shell_word(to_string(problem.moves));
  command += fmt::format(" --method {} --walks {} --seed {} --alpha {}",
                         name_in(kSimMethods, failure.evidence.method),
                         failure.evidence.tally.walks, options.seed, test_alpha);
  if (options.tolerance != ValidateOptions().tolerance) {
    command += fmt::format(" --tolerance {}", options.tolerance);
  }
  for (const std::string& option : solver.options()) command.append(" ").append(shell_word(option));
  return command;
}

}  // namespace knightwalk
