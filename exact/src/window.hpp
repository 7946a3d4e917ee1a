#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/threads.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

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

/// The cells whose values a batch's answers depend on, which get fewer with each step of a table.
class Cone {
 public:
  /// Throws std::invalid_argument for a start that is not an open cell.
  explicit Cone(const Batch& batch);

  /// Holds every cell that the starts can reach in the steps that are left after `step`.
  [[nodiscard]] Window at(std::int64_t step) const;

 private:
  const Batch* batch_;
  Window starts_;
};

/// Holds every cell of the board that a walk of the batch can visit, so a solver may count the
/// rest as lost. Throws as a Cone does.
[[nodiscard]] inline Window within_reach(const Batch& batch) { return Cone(batch).at(0); }

/// How many of those cells the walks can visit, at most.
[[nodiscard]] double reachable_cells(const Batch& batch);

template <class Visit>
void for_each_open_cell(const Board& board, Window window, Visit visit) {
  for (int row = window.first.row; row <= window.last.row; ++row) {
    for (int col = window.first.col; col <= window.last.col; ++col) {
      if (!board.is_blocked({row, col})) visit(Cell{row, col});
    }
  }
}

/// The same, with the rows shared among the threads.
template <class Visit>
void for_each_open_cell(const Board& board, Window window, int threads, Visit visit) {
  parallel_for(window.rows(), 1 + 1024 / window.cols(), threads,
               [&](std::size_t first, std::size_t end) {
                 Window band = window;
                 band.first.row = window.first.row + static_cast<int>(first);
                 band.last.row = window.first.row + static_cast<int>(end) - 1;
                 for_each_open_cell(board, band, visit);
               });
}

/// The survival from a start, given that from each open cell.
template <class FromCell>
[[nodiscard]] Probability from_start(const Board& board, Start start, FromCell from_cell) {
  if (!start.is_uniform()) return from_cell(start.cell());
  Probability sum;
  for (int row = 0; row < board.rows(); ++row) {
    Probability row_sum;  // Row by row, so that rounding grows with the side and not the area.
    for_each_open_cell(board, {{row, 0}, {row, board.cols() - 1}},
                       [&](Cell cell) { row_sum += from_cell(cell); });
    sum += row_sum;
  }
  return sum / static_cast<double>(board.open_cells());
}

/// A value for each cell of a window.
template <class Value>
class Layer {
 public:
  /// Open cells get `open`, and blocked ones `blocked`.
  Layer(const Board& board, Window window, const Value& open, const Value& blocked)
      : window_(window) {
    values_.reserve(window.cells());
    for (int row = window.first.row; row <= window.last.row; ++row) {
      for (int col = window.first.col; col <= window.last.col; ++col) {
        values_.push_back(board.is_blocked({row, col}) ? blocked : open);
      }
    }
  }

  [[nodiscard]] Value& operator[](Cell cell) { return values_[index(cell)]; }
  [[nodiscard]] const Value& operator[](Cell cell) const { return values_[index(cell)]; }

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return (cell.row - window_.first.row) * window_.cols() + (cell.col - window_.first.col);
  }

  Window window_;
  std::vector<Value> values_;
};

}  // namespace knightwalk::exact_detail
