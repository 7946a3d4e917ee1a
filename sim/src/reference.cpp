#include "sim/src/reference.hpp"

#include <boost/random/uniform_int_distribution.hpp>

namespace knightwalk {
namespace {

// Boost's distributions, unlike the standard library's, give the same numbers everywhere.
using Uniform = boost::random::uniform_int_distribution<std::int64_t>;

Move draw_move(const Moves& moves, Stream& stream) {
  std::int64_t draw = Uniform(0, moves.total_weight() - 1)(stream);
  for (const Move& move : moves.list()) {
    draw -= move.weight;
    if (draw < 0) return move;
  }
  return moves.list().back();
}

/// How many steps one walk survives, up to `most`.
std::int64_t walk(const Board& board, const Moves& moves, Start start, std::int64_t most,
                  Stream& stream) {
  Cell at = draw_start(board, start, stream);
  for (std::int64_t survived = 0; survived < most; ++survived) {
    if (!take_step(board, moves, at, stream)) return survived;
  }
  return most;
}

}  // namespace

Cell draw_start(const Board& board, Start start, Stream& stream) {
  return start.is_uniform() ? board.open_cell(Uniform(0, board.open_cells() - 1)(stream))
                            : start.cell();
}

bool take_step(const Board& board, const Moves& moves, Cell& at, Stream& stream) {
  const Move move = draw_move(moves, stream);
  at = {at.row + move.rows, at.col + move.cols};
  const bool off = at.row < 0 || at.row >= board.rows() || at.col < 0 || at.col >= board.cols();
  return !off && !board.is_blocked(at);
}

BlockWalker reference_walker(const Board& board, const Moves& moves) {
  return [board, moves](const Block& block, SurvivorCounts& counts) {
    const Steps& steps = *block.steps;
    for (std::uint64_t i = 0; i < block.walks; ++i) {
      // With a stream of its own, a walk is the same however far the one before it went.
      Stream stream = stream_of(block.key, i);
      const std::int64_t survived = walk(board, moves, block.start, steps.last(), stream);
      if (survived >= kStepsBetweenPolls) block.poll();
      for (std::size_t listed = 0; listed < steps.size() && steps[listed] <= survived; ++listed) {
        counts.add(listed, 1);
      }
    }
  };
}

}  // namespace knightwalk
