/// The parts of a plain rectangle that a batch's walks can reach, found without visiting its cells.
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

/// Holds every move's offset, and 0:0.
[[nodiscard]] Window offsets_of(const Moves& moves);

/// Holds every cell of the board that `steps` of those offsets lead to from `starts`.
[[nodiscard]] Window within_reach(const Board& board, Window starts, Window offsets,
                                  std::int64_t steps);

[[nodiscard]] Window around_starts(const BoardBatch& batch);

/// Holds every cell that a walk of the batch can visit, so a solver may count the rest as lost.
[[nodiscard]] inline Window within_reach(const BoardBatch& batch) {
  return within_reach(batch.board, around_starts(batch), offsets_of(batch.moves),
                      batch.steps.last());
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
