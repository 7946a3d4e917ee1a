#include "knightwalk/model/problem.hpp"

#include <fmt/format.h>

#include <tuple>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

Batch batch_of(const Problem& problem) {
  return {problem.board, problem.moves, {problem.start}, {problem.steps}};
}

bool is_smaller(const Problem& a, const Problem& b) {
  const auto rank = [](const Problem& problem) {
    return std::tuple(problem.board.rows(), problem.board.cols(), problem.steps, problem.start);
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
  if (board.has_blocked_cells())
    place += " with " + counted(board.cells() - board.open_cells(), "hole");
  const char* const anywhere = is_chain ? "a random state" : "a random open cell";
  return fmt::format(
      "{} from {}{}, {}", place, problem.start.is_uniform() ? anywhere : to_string(problem.start),
      board.has_targets() ? " to a target" : "",
      problem.steps == kEndless ? "without a limit on the steps" : counted(problem.steps, "step"));
}

}  // namespace knightwalk
