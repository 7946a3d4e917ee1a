#include "knightwalk/model/problem.hpp"

#include <fmt/format.h>

#include <tuple>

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
  const std::string moves = to_string(problem.moves);
  const Board& board = problem.board;
  return fmt::format(
      "{} on {}{} from {}, {}",
      moves.find(':') == std::string::npos ? moves : "piece " + in_quotes(moves), to_string(board),
      board.has_blocked_cells() ? " with " + counted(board.cells() - board.open_cells(), "hole")
                                : "",
      problem.start.is_uniform() ? "a random open cell" : to_string(problem.start),
      counted(problem.steps, "step"));
}

}  // namespace knightwalk
