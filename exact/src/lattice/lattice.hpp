/// Where a move on a lattice ends. The simulators work that out by code of their own.
#pragma once

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

/// In place of a cell's index or a coordinate. Of several, the least decides; see Edges.
inline constexpr int kLosingMove = -1;
inline constexpr int kStayingMove = -2;
inline constexpr int kRedrawnMove = -3;

[[nodiscard]] constexpr int stopped_by(Boundary rule) {
  if (rule == Boundary::lose) return kLosingMove;
  return rule == Boundary::stay ? kStayingMove : kRedrawnMove;
}

/// A coordinate on an axis of that many cells, after the rule for edges.
[[nodiscard]] constexpr int along(int coordinate, int size, Boundary edges) {
  if (coordinate >= 0 && coordinate < size) return coordinate;
  return edges == Boundary::wrap ? (coordinate % size + size) % size : stopped_by(edges);
}

/// Calls `visit(index, weight, conductance)` for each move that can be drawn on the cell, with
/// kLosingMove for one that loses the piece. Hazards are left to the caller.
template <class Visit>
void for_each_landing(const Board& board, const Moves& moves, Cell from, Visit visit) {
  const Lattice& rules = board.lattice();
  const std::int64_t here = board.index_of(from);
  bool is_stuck = true;
  for (const Move& move : moves.list()) {
    const Cell to{along(from.row + move.rows, board.rows(), rules.edges.rows),
                  along(from.col + move.cols, board.cols(), rules.edges.cols),
                  along(from.layer + move.layers, board.layers(), rules.edges.layers)};
    std::int64_t index = std::min({to.row, to.col, to.layer});
    if (index >= 0) index = board.is_blocked(to) ? stopped_by(rules.walls) : board.index_of(to);
    const double conductance = board.conductance_at(index >= 0 ? index : here);
    if (index == kRedrawnMove || conductance == 0) continue;
    visit(index == kStayingMove ? here : index, move.weight, conductance);
    is_stuck = false;
  }
  if (is_stuck) visit(here, 1, 1.0);
}

/// The same for `visit(index, weight)`, with the conductance in the weight. Returns their sum.
template <class Visit>
double for_each_destination(const Board& board, const Moves& moves, Cell from, Visit visit) {
  double total = 0;
  for_each_landing(board, moves, from, [&](std::int64_t to, int weight, double conductance) {
    visit(to, weight * conductance);
    total += weight * conductance;
  });
  return total;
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

/// A state for each cell, and a last one for the lost.
[[nodiscard]] Listing lattice_listing(const Board& board, const Moves& moves);
/// About the length of the common denominator of its chances, without listing it.
[[nodiscard]] double lattice_denominator_bits(const Board& board, const Moves& moves);

[[nodiscard]] Curves solve_by_stencil(const Batch& batch, Sought sought, const Progress& progress,
                                      const Machine& machine);
[[nodiscard]] Cost stencil_cost(const BoardBatch& batch);

}  // namespace knightwalk::exact_detail
