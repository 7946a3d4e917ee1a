/// One step on a lattice, by code that the exact solvers do not share.
#pragma once

#include <cstdint>

#include "sim/src/single_step.hpp"

namespace knightwalk::sim_detail {

/// Whether a walk is settled, as one that counts or one that does not.
enum class Fate : std::uint8_t { fails, succeeds, goes_on };

enum class MoveResult : std::uint8_t { taken, loses, is_redrawn };

/// A move that is spent in place is taken too, and leaves `at` as it was.
[[nodiscard]] inline MoveResult try_move(const Board& board, Cell& at, const Move& move) {
  const Lattice& rules = board.lattice();
  bool is_off = false;
  const auto moved = [&](int place, int side) {
    while (rules.edges == Boundary::wrap && place < 0) place += side;
    while (rules.edges == Boundary::wrap && place >= side) place -= side;
    is_off = is_off || place < 0 || place >= side;
    return place;
  };
  const Cell to{moved(at.row + move.rows, board.rows()), moved(at.col + move.cols, board.cols()),
                moved(at.layer + move.layers, board.layers())};
  if (!is_off && !board.is_blocked(to)) {
    at = to;
    return MoveResult::taken;
  }
  const Boundary rule = is_off ? rules.edges : rules.walls;
  if (rule == Boundary::stay) return MoveResult::taken;
  return rule == Boundary::redraw ? MoveResult::is_redrawn : MoveResult::loses;
}

[[nodiscard]] inline bool can_be_drawn(const Board& board, Cell at, const Move& move) {
  return try_move(board, at, move) != MoveResult::is_redrawn;
}

/// Of a walk whose step ends on that open cell. `below(n)` draws from 0 to n - 1.
template <class Below>
[[nodiscard]] Fate fate_on_arrival(const Board& board, Cell at, Below& below) {
  if (board.is_target(at)) return Fate::succeeds;
  for (const auto& hazards : board.hazards()) {
    if (hazards->has(board.index_of(at)) && static_cast<double>(below(std::int64_t{1} << 53)) <
                                                hazards->at(board.index_of(at)).chance() * 0x1p53)
      return Fate::fails;
  }
  return Fate::goes_on;
}

/// Moves `at` at random. Returns whether the piece is still on the board.
template <class Below>
[[nodiscard]] bool move_on_lattice(const Board& board, const Moves& moves, Cell& at, Below& below) {
  MoveResult result = try_move(board, at, move_at(moves, below(moves.total_weight())));
  if (result != MoveResult::is_redrawn) return result == MoveResult::taken;
  std::int64_t allowed = 0;
  for (const Move& move : moves.list()) allowed += can_be_drawn(board, at, move) ? move.weight : 0;
  std::int64_t draw = allowed > 0 ? below(allowed) : 0;
  for (const Move& move : moves.list()) {
    if (!can_be_drawn(board, at, move) || (draw -= move.weight) >= 0) continue;
    result = try_move(board, at, move);
    break;
  }
  return result != MoveResult::loses;
}

}  // namespace knightwalk::sim_detail
