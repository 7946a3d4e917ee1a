/// Where a move on a lattice ends. The simulators work that out by code of their own.
#pragma once

#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// In place of a cell's index or a coordinate.
inline constexpr int kLosingMove = -1;
inline constexpr int kRedrawnMove = -2;
inline constexpr int kStayingMove = -3;

[[nodiscard]] constexpr int stopped_by(Boundary rule) {
  if (rule == Boundary::lose) return kLosingMove;
  return rule == Boundary::stay ? kStayingMove : kRedrawnMove;
}

/// A coordinate on an axis of that many cells, after the rule for edges.
[[nodiscard]] constexpr int along(int coordinate, int size, Boundary edges) {
  if (coordinate >= 0 && coordinate < size) return coordinate;
  return edges == Boundary::wrap ? (coordinate % size + size) % size : stopped_by(edges);
}

/// Calls `visit(index, weight)` for each move that can be drawn on the cell, with kLosingMove for
/// one that loses the piece. Hazards are left to the caller. Returns the sum of the weights.
template <class Visit>
std::int64_t for_each_destination(const Board& board, const Moves& moves, Cell from, Visit visit) {
  const Lattice& rules = board.lattice();
  std::int64_t total = 0;
  for (const Move& move : moves.list()) {
    const Cell to{along(from.row + move.rows, board.rows(), rules.edges),
                  along(from.col + move.cols, board.cols(), rules.edges),
                  along(from.layer + move.layers, board.layers(), rules.edges)};
    std::int64_t index = std::min({to.row, to.col, to.layer});
    if (index >= 0) index = board.is_blocked(to) ? stopped_by(rules.walls) : board.index_of(to);
    if (index == kRedrawnMove) continue;
    visit(index == kStayingMove ? board.index_of(from) : index, move.weight);
    total += move.weight;
  }
  if (total == 0) visit(board.index_of(from), 1);
  return std::max<std::int64_t>(total, 1);
}

/// The chances that a step which ends on a cell passes all its hazards, and that it does not.
struct Toll {
  double kept = 1;
  double lost = 0;
};

[[nodiscard]] inline Toll toll_at(const Board& board, std::int64_t index) {
  Toll toll;
  for (const auto& hazards : board.hazards()) {
    const Hazard hazard = hazards->at(index);
    toll = {toll.kept * hazard.complement(), toll.lost + toll.kept * hazard.chance()};
  }
  return toll.lost > 0 && board.is_target(board.cell_at(index)) ? Toll() : toll;
}

}  // namespace knightwalk::exact_detail
