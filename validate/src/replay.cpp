#include "validate/src/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::validate_detail {
namespace {

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(" ").append(shell_word(word));
  return text;
}

std::string cells_word(std::span<const Cell> cells, const Board& board) {
  std::string text;
  for (const Cell cell : cells)
    text.append(text.empty() ? "" : " ").append(to_string(cell, board.dimensions()));
  return shell_word(text);
}

std::string board_options(const Grid& grid) {
  const Board& board = grid.boards.front();
  if (const Chain* const chain = board.chain())
    return chain->arguments().empty() ? "`chain` FILE" : shell_words(chain->arguments()).substr(1);
  const std::string& file = grid.board_file;
  constexpr std::int64_t kMostHolesListed = 100;
  std::string options = "`board` " + to_string(board);
  if (board.cells() - board.open_cells() > kMostHolesListed && !file.empty()) {
    if (file == board.lattice().hazard_file) return options;
    return "--board-file=" + shell_word(file) +
           (grid.blocked_by ? " `blocked_by`=" + shell_word(*grid.blocked_by) : "");
  }
  if (!board.has_blocked_cells()) return options;
  return options + " `blocked` " + cells_word(board.blocked_cells(), board);
}

/// These begin with a space, as the settings below do.
std::string lattice_options(const Board& board) {
  const Lattice& rules = board.lattice();
  std::string options;
  if (!board.targets().empty()) options += " `target` " + cells_word(board.targets(), board);
  if (rules.edges != Boundary::lose)
    options += fmt::format(" `edges` {}", name_in(kEdgeRules, rules.edges));
  if (rules.walls != Boundary::lose)
    options += fmt::format(" `walls` {}", name_in(kWallRules, rules.walls));
  if (rules.hazards || !rules.hazard_file.empty())
    options += " `hazard`=" + shell_word(rules.hazard_file.empty() ? "FILE" : rules.hazard_file);
  if (const std::optional<Traps>& traps = rules.traps) {
    options += fmt::format(" `traps` {} `layouts` {} `trap_chance` {}", traps->density,
                           traps->layouts, traps->chance);
  }
  return options;
}

std::string grid_options(const Grid& grid) {
  std::vector<std::string> sizes;
  sizes.reserve(grid.boards.size());
  for (const Board& board : grid.boards) sizes.push_back(to_string(board));
  std::string options = fmt::format(
      " {} `steps` {}{}",
      sizes.size() == 1 ? board_options(grid) : fmt::format("`board` {}", fmt::join(sizes, ",")),
      to_string(grid.steps), lattice_options(grid.boards.front()));
  for (const StartRule& start : grid.starts) options += " `start` " + start.text();
  return grid.moves.is_knight() ? options
                                : options + " `moves`=" + shell_word(to_string(grid.moves));
}

std::string command_for(std::string_view name, const Case& problem, const Cases& cases,
                        const Solver& solver, std::string_view settings) {
  if (!solver.method() && solver.arguments().empty()) return {};
  Grid grid = grid_of(problem);
  grid.board_file = cases.grids().front().board_file;
  grid.blocked_by = cases.grids().front().blocked_by;
  return fmt::format("knightwalk {}{}{}{}", name, grid_options(grid), settings,
                     shell_words(solver.arguments()));
}

std::string audit_settings(const AuditOptions& options) {
  std::string text = options.dependent ? " `dependent`" : "";
  if (options.alpha != AuditOptions().alpha) text += fmt::format(" `alpha` {}", options.alpha);
  if (options.confidence != AuditOptions().confidence)
    text += fmt::format(" `confidence` {}", options.confidence);
  return text;
}

template <class Options>
std::string tolerance_options(const Options& options) {
  std::string text;
  if (options.tolerance != Options().tolerance)
    text += fmt::format(" `tolerance` {}", options.tolerance);
  if (options.abs_tolerance > 0) text += fmt::format(" `abs_tolerance` {}", options.abs_tolerance);
  return text;
}

}  // namespace

std::string validate_replay(const Failure& failure, const Cases& cases, const Solver& solver,
                            const ValidateOptions& options, double test_alpha) {
  return command_for(
      "validate", failure.problem, cases, solver,
      fmt::format(" `method` {} `walks` {} `seed` {} `alpha` {}{}",
                  estimator_of(failure.evidence.method).name, failure.evidence.tally.walks,
                  options.seed, test_alpha, tolerance_options(options)));
}

std::string check_replay(const Case& problem, const Cases& cases, const Solver& solver,
                         const CheckOptions& options) {
  const std::optional<Traps>& traps = problem.board.lattice().traps;
  return command_for("check", problem, cases, solver,
                     (traps ? fmt::format(" `seed` {}", traps->seed) : "") +
                         tolerance_options(options) + (options.as_written ? " `as_written`" : ""));
}

std::string audit_replay(const Cases& cases, const Simulator::Parts& simulator,
                         const AuditOptions& options) {
  const auto options_of = [](const Cases& some) {
    std::string text;
    for (const Grid& grid : some.grids()) text += grid_options(grid);
    return text;
  };
  const bool are_usual = options_of(cases) == options_of(audit_cases(simulator.takes_rectangles));
  if (simulator.arguments.empty() || cases.is_filtered() ||
      (cases.grids().size() > 1 && !are_usual))
    return {};
  return fmt::format("knightwalk audit{} `walks` {} `replicates` {} `seed` {}{}{}",
                     are_usual ? "" : options_of(cases), options.walks.value(),
                     options.replicates.value(), options.seed, audit_settings(options),
                     shell_words(simulator.arguments));
}

std::string audit_replay(const RunTable& table, const AuditOptions& options) {
  return table.arguments.empty()
             ? ""
             : "knightwalk audit" + audit_settings(options) + shell_words(table.arguments);
}

}  // namespace knightwalk::validate_detail
