#include "knightwalk/model/problem.hpp"

#include <fmt/format.h>

#include <tuple>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

Batch batch_of(const Problem& problem) {
  return {problem.board, problem.moves, {problem.start}, {problem.steps}};
}

void require_fit(const Board& board, const Moves& moves) {
  if (board.chain() != nullptr || board.dimensions() == moves.dimensions()) return;
  throw BadInput(fmt::format(
      "the piece {} has {} dimensions, but the {} board has {}; give it {}",
      in_quotes(to_string(moves)), moves.dimensions(), to_string(board), board.dimensions(),
      board.dimensions() == 3 ? "moves such as 1:0:-1" : "moves such as 1:2"));
}

namespace {

/// " with 2 holes and traps at 0.01", or nothing for a plain board.
std::string rules_text(const Board& board) {
  const Lattice& lattice = board.lattice();
  std::vector<std::string> parts;
  if (board.has_blocked_cells()) {
    parts.push_back(counted(board.cells() - board.open_cells(),
                            lattice.walls == Boundary::lose
                                ? "hole"
                                : fmt::format("'{}' wall", name_in(kWallRules, lattice.walls))));
  }
  if (lattice.edges != Boundary::lose)
    parts.push_back(fmt::format("'{}' edges", name_in(kEdgeRules, lattice.edges)));
  if (lattice.hazards) parts.push_back(counted(lattice.hazards->count(), "hazard"));
  if (lattice.traps) parts.push_back(fmt::format("traps at {}", lattice.traps->density));
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i)
    text.append(i == 0 ? " with " : i + 1 < parts.size() ? ", " : " and ").append(parts[i]);
  return text;
}

}  // namespace

bool is_smaller(const Problem& a, const Problem& b) {
  const auto rank = [](const Problem& problem) {
    return std::tuple(problem.board.rows(), problem.board.cols(), problem.board.layers(),
                      problem.steps, problem.start);
  };
  return rank(a) < rank(b);
}

std::string to_string(const Problem& problem) {
  const Board& board = problem.board;
  const bool is_chain = board.chain() != nullptr;
  std::string place = to_string(board);
  if (const std::string moves = to_string(problem.moves); !is_chain)
    place = fmt::format("{} on {}",
                        moves.find(':') == std::string::npos ? moves : "piece " + in_quotes(moves),
                        place);
  place += rules_text(board);
  const char* const anywhere = is_chain ? "a random state" : "a random open cell";
  return fmt::format(
      "{} from {}{}, {}", place, problem.start.is_uniform() ? anywhere : to_string(problem.start),
      board.has_targets() ? " to a target" : "",
      problem.steps == kEndless ? "without a limit on the steps" : counted(problem.steps, "step"));
}

}  // namespace knightwalk
