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

/// Each move owns as many of the draws from 0 to the total weight as it weighs.
[[nodiscard]] inline Move move_at(const Moves& moves, std::int64_t draw) {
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
  const Move move = move_at(moves, draw_below(moves.total_weight(), engine));
  at = {at.row + move.rows, at.col + move.cols};
  return is_open_cell(board, at);
}

/// How many steps one walk survives, up to `most`.
template <class Engine>
[[nodiscard]] std::int64_t steps_survived(const Board& board, const Moves& moves, Start start,
                                          std::int64_t most, Engine& engine) {
  Cell at = draw_start(board, start, engine);
  for (std::int64_t survived = 0; survived < most; ++survived) {
    if (!take_step(board, moves, at, engine)) return survived;
  }
  return most;
}

}  // namespace knightwalk::sim_detail
