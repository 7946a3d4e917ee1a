#include "validate/src/replay.hpp"

#include <fmt/format.h>
#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::validate_detail {
namespace {

std::string board_options(const Board& board, const std::string& file) {
  constexpr std::int64_t kMostHolesListed = 100;
  if (board.cells() - board.open_cells() > kMostHolesListed && !file.empty()) {
    return "--board-file=" + shell_word(file);
  }
  std::string options = "--board " + to_string(board);
  if (!board.has_blocked_cells()) return options;
  std::string holes;
  for (const Cell hole : board.blocked_cells()) holes += to_string(hole) + " ";
  holes.pop_back();
  return options + " --blocked " + shell_word(holes);
}

/// `settings` begin with a space.
std::string command_for(std::string_view name, const Problem& problem, const Cases& cases,
                        const Solver& solver, std::string_view settings) {
  if (!solver.method() && solver.arguments().empty()) return {};
  std::string command = fmt::format("knightwalk {} {} --steps {} --start {}", name,
                                    board_options(problem.board, cases.grids().front().board_file),
                                    problem.steps, to_string(problem.start));
  if (!problem.moves.is_knight()) command += " --moves=" + shell_word(to_string(problem.moves));
  command += settings;
  for (const std::string& option : solver.arguments())
    command.append(" ").append(shell_word(option));
  return command;
}

template <class Options>
std::string tolerance_options(const Options& options) {
  std::string text;
  if (options.tolerance != Options().tolerance)
    text += fmt::format(" --tolerance {}", options.tolerance);
  if (options.abs_tolerance > 0) text += fmt::format(" --abs-tolerance {}", options.abs_tolerance);
  return text;
}

}  // namespace

std::string validate_replay(const Failure& failure, const Cases& cases, const Solver& solver,
                            const ValidateOptions& options, double test_alpha) {
  return command_for(
      "validate", failure.problem, cases, solver,
      fmt::format(" --method {} --walks {} --seed {} --alpha {}{}",
                  estimator_of(failure.evidence.method).name, failure.evidence.tally.walks,
                  options.seed, test_alpha, tolerance_options(options)));
}

std::string check_replay(const Problem& problem, const Cases& cases, const Solver& solver,
                         const CheckOptions& options) {
  return command_for("check", problem, cases, solver, tolerance_options(options));
}

std::optional<Probability> answer_alone(const Solver& solver, const Problem& problem) {
  // Its answers were out of step with the cases, which asking alone would hide.
  if (solver.notes().printed_more) return std::nullopt;
  try {
    return solver(batch_of(problem)).front().values.front();
  } catch (const SolverError&) {
    return std::nullopt;
  }
}

}  // namespace knightwalk::validate_detail
