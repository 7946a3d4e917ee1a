/// A plain rectangle's symmetries, and the parts of it that a batch's walks can reach.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// A batch whose model is a board. It holds only a view of the starts.
struct BoardBatch {
  BoardBatch(Board place, Moves piece, std::span<const Start> from, Steps until)
      : board(std::move(place)), moves(std::move(piece)), starts(from), steps(std::move(until)) {}
  BoardBatch(const Batch& batch)  // NOLINT(*-explicit-*)
      : BoardBatch(batch.model.geometry()->board, batch.model.geometry()->moves, batch.starts,
                   batch.steps) {}

  Board board;
  Moves moves;
  std::span<const Start> starts;
  Steps steps;
};

[[nodiscard]] inline bool has_uniform(std::span<const Start> starts) {
  return std::ranges::any_of(starts, &Start::is_uniform);
}

[[nodiscard]] inline double move_count(const Moves& moves) {
  return static_cast<double>(moves.list().size());
}

/// A rectangle of a board, from `first` to `last` with both included.
struct Window {
  Cell first;
  Cell last;

  [[nodiscard]] bool contains(Cell cell) const {
    return cell.row >= first.row && cell.row <= last.row && cell.col >= first.col &&
           cell.col <= last.col;
  }
  [[nodiscard]] std::size_t rows() const { return last.row - first.row + 1; }
  [[nodiscard]] std::size_t cols() const { return last.col - first.col + 1; }
  [[nodiscard]] std::size_t cells() const { return rows() * cols(); }
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return (cell.row - first.row) * cols() + (cell.col - first.col);
  }

  void stretch_to(Cell cell) {
    first = {std::min(first.row, cell.row), std::min(first.col, cell.col)};
    last = {std::max(last.row, cell.row), std::max(last.col, cell.col)};
  }
};

[[nodiscard]] inline Window whole(const Board& board) {
  return {{0, 0}, {board.rows() - 1, board.cols() - 1}};
}

/// The reflections that leave a board and a weighted piece as they are. Cells that mirror each
/// other have one survival probability, so only one of them, the *representative*, needs computing.
///
/// The representatives of a row run from column 0 to last_col().
class Symmetry {
 public:
  /// Without any mirror.
  explicit Symmetry(const Board& board) : rows_(board.rows()), cols_(board.cols()) {}
  /// Checks every move, and every cell of a board with holes.
  Symmetry(const Board& board, const Moves& moves);

  /// About how many cells each representative stands for. A board with holes counts as not
  /// folded, since checking them would take too long.
  [[nodiscard]] static double quick_fold(const Board& board, const Moves& moves);

  [[nodiscard]] Cell representative(Cell cell) const {
    if (top_bottom_) cell.row = std::min(cell.row, rows_ - 1 - cell.row);
    if (left_right_) cell.col = std::min(cell.col, cols_ - 1 - cell.col);
    if (diagonal_ && cell.col > cell.row) std::swap(cell.row, cell.col);
    return cell;
  }

  /// How many cells a representative stands for.
  [[nodiscard]] int images(Cell cell) const {
    return (top_bottom_ && 2 * cell.row + 1 != rows_ ? 2 : 1) *
           (left_right_ && 2 * cell.col + 1 != cols_ ? 2 : 1) *
           (diagonal_ && cell.row != cell.col ? 2 : 1);
  }

  [[nodiscard]] int last_row() const { return top_bottom_ ? (rows_ - 1) / 2 : rows_ - 1; }
  [[nodiscard]] int last_col(int row) const {
    if (diagonal_) return row;
    return left_right_ ? (cols_ - 1) / 2 : cols_ - 1;
  }

 private:
  int rows_;
  int cols_;
  bool top_bottom_ = false;
  bool left_right_ = false;
  /// If this one holds, the other two reflections both hold or both do not.
  bool diagonal_ = false;
};

/// Holds every move's offset, and 0:0.
[[nodiscard]] Window offsets_of(const Moves& moves);

/// Holds every cell of the board that `steps` of those offsets lead to from `starts`.
[[nodiscard]] Window within_reach(const Board& board, Window starts, Window offsets,
                                  std::int64_t steps);

/// Holds the representative of every start.
[[nodiscard]] Window around_starts(const BoardBatch& batch, const Symmetry& symmetry);

/// Holds every cell that a walk of the batch can visit, so a solver may count the rest as lost.
[[nodiscard]] inline Window within_reach(const BoardBatch& batch) {
  return within_reach(batch.board, around_starts(batch, Symmetry(batch.board)),
                      offsets_of(batch.moves), batch.steps.last());
}

/// How many of those cells the walks can visit, at most.
[[nodiscard]] double reachable_cells(const BoardBatch& batch);

/// No walk survives more steps than this. It is kMaxSteps unless every move leads the same way.
[[nodiscard]] std::int64_t longest_walk(const Board& board, const Moves& moves);

/// Whether some move can never be undone.
[[nodiscard]] bool is_one_way(const Moves& moves);

/// Some starts of a batch, by their indices, and the cells of the window that holds their walks.
struct Region {
  std::vector<std::size_t> starts;
  double cells = 0;
};

/// Starts that lie far apart are solved apart, so that the cells between them cost nothing.
[[nodiscard]] std::vector<Region> regions_of(const BoardBatch& batch);
[[nodiscard]] double cells_in(const std::vector<Region>& regions);

template <class Visit>
void for_each_open_cell(const Board& board, Window window, Visit visit) {
  for (int row = window.first.row; row <= window.last.row; ++row) {
    for (int col = window.first.col; col <= window.last.col; ++col) {
      if (!board.is_blocked({row, col})) visit(Cell{row, col});
    }
  }
}

/// Adds row by row, so that rounding grows with the side and not the area.
template <class Term>
[[nodiscard]] auto sum_over_cells(const Board& board, Window window, Term term) {
  decltype(term(Cell())) sum{};
  for (int row = window.first.row; row <= window.last.row; ++row) {
    decltype(sum) row_sum{};
    for_each_open_cell(board, {{row, window.first.col}, {row, window.last.col}},
                       [&](Cell cell) { row_sum += term(cell); });
    sum += row_sum;
  }
  return sum;
}

}  // namespace knightwalk::exact_detail
