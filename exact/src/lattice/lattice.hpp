/// Where a move on a lattice ends. The simulators work that out by code of their own.
#pragma once

#include "exact/src/operator.hpp"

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

/// A state for each cell, and a last one for the lost.
[[nodiscard]] Listing lattice_listing(const Board& board, const Moves& moves);

[[nodiscard]] Curves solve_by_stencil(const Batch& batch, Sought sought, const Progress& progress,
                                      const Machine& machine);
[[nodiscard]] Cost stencil_cost(const BoardBatch& batch);

/// The graph of a lattice without targets, which works out each row as it is read. For a single
/// forward pass on one thread, that is cheaper than a listing. Its rows give no chance of loss.
class LatticeGraph {
 public:
  struct Row {
    std::int64_t state = 0;
    Cell cell{};
    const BoardBatch* place = nullptr;

    [[nodiscard]] double total() const {
      return static_cast<double>(
          for_each_destination(place->board, place->moves, cell, [](auto...) {}));
    }
    template <class Visit>
    void for_each(Visit visit) const {
      for_each_destination(place->board, place->moves, cell, [&](std::int64_t to, int weight) {
        if (to != kLosingMove) visit(to, weight * toll_at(place->board, to).kept);
      });
    }
  };

  explicit LatticeGraph(BoardBatch batch) : place_(std::move(batch)) {}

  [[nodiscard]] std::size_t state_of(const Start& start) const {
    return board().index_of(start.cell());
  }
  [[nodiscard]] std::int64_t uniform_starts() const { return board().open_cells(); }

  template <class Value>
  [[nodiscard]] std::vector<Value> first_values(const Value& one, const Value& zero) const {
    std::vector<Value> values(board().cells(), zero);
    for_each_row(0, 1, [&](const Row& row) { values[row.state] = one; });
    return values;
  }
  template <class Term>
  [[nodiscard]] auto sum(Term term) const {
    return pairwise_sum(0, board().cells(), term);
  }
  template <class Visit>
  void for_each_row(std::int64_t /*depth*/, int /*threads*/, Visit visit) const {
    Cell cell;
    for (std::int64_t state = 0; state < board().cells(); ++state) {
      if (!board().is_blocked_at(state)) visit(Row{state, cell, &place_});
      // Reading order, without the divisions of cell_at().
      if (++cell.layer == board().layers()) cell = {cell.row, cell.col + 1};
      if (cell.col == board().cols()) cell = {cell.row + 1};
    }
  }

 private:
  [[nodiscard]] const Board& board() const { return place_.board; }

  BoardBatch place_;
};

}  // namespace knightwalk::exact_detail
