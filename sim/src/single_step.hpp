/// One walker at a time, for the methods and pilots that need no more.
#pragma once

#include <boost/random/uniform_int_distribution.hpp>
#include <cstdint>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::sim_detail {

/// From 0 to `count` - 1. Boost's distributions, unlike the standard library's, give the same
/// numbers everywhere.
template <class Engine>
[[nodiscard]] std::int64_t draw_below(std::int64_t count, Engine& engine) {
  return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(engine);
}

template <class Engine>
[[nodiscard]] Cell draw_start(const Board& board, Start start, Engine& engine) {
  return start.is_uniform() ? board.open_cell(draw_below(board.open_cells(), engine))
                            : start.cell();
}

template <class Engine>
[[nodiscard]] Move draw_move(const Moves& moves, Engine& engine) {
  std::int64_t draw = draw_below(moves.total_weight(), engine);
  for (const Move& move : moves.list()) {
    draw -= move.weight;
    if (draw < 0) return move;
  }
  return moves.list().back();
}

[[nodiscard]] inline bool is_open_cell(const Board& board, Cell cell) {
  const bool off =
      cell.row < 0 || cell.row >= board.rows() || cell.col < 0 || cell.col >= board.cols();
  return !off && !board.is_blocked(cell);
}

/// Moves `at` at random. Returns whether the piece is still on the board.
template <class Engine>
[[nodiscard]] bool take_step(const Board& board, const Moves& moves, Cell& at, Engine& engine) {
  const Move move = draw_move(moves, engine);
  at = {at.row + move.rows, at.col + move.cols};
  return is_open_cell(board, at);
}

}  // namespace knightwalk::sim_detail
