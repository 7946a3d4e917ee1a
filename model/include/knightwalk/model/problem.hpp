/// What is asked: one case, or all the cases that one pass over a board answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"
#include "knightwalk/model/start.hpp"
#include "knightwalk/model/steps.hpp"

namespace knightwalk {

/// One case: is the piece still on the board after `steps` random moves? If the board has
/// targets: has it reached one by then?
struct Problem {
  Board board{};
  Moves moves{};
  Start start{};
  std::int64_t steps = 10;
  friend bool operator==(const Problem&, const Problem&) = default;
};

/// Every listed start with every listed step count, on one board.
struct Batch {
  Board board{};
  Moves moves{};
  std::vector<Start> starts{};
  Steps steps{10};

  /// The indices are not checked.
  [[nodiscard]] Problem problem(std::size_t start_index, std::size_t step_index) const {
    return {board, moves, starts[start_index], steps[step_index]};
  }
};

[[nodiscard]] Batch batch_of(const Problem& problem);

/// Throws BadInput unless the piece has as many dimensions as the board. A chain takes any.
void require_fit(const Board& board, const Moves& moves);

/// Whether the two lie on one survival curve, and so differ at most in their steps.
[[nodiscard]] inline bool is_same_start(const Problem& a, const Problem& b) {
  return a.start == b.start && a.board == b.board && a.moves == b.moves;
}

/// The order (rows, cols, steps, row, col), in which the smallest failing case comes first.
[[nodiscard]] bool is_smaller(const Problem& a, const Problem& b);

/// "knight on 8x8 from 0,0, 10 steps".
[[nodiscard]] std::string to_string(const Problem& problem);

}  // namespace knightwalk
