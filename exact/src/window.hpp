#pragma once

#include <cstddef>
#include <vector>

#include "knightwalk/model/problem.hpp"

namespace knightwalk {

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
};

/// Holds every cell of the board that a walk of the batch can visit, so a solver may count the
/// rest as lost. Throws std::invalid_argument for a start that is not an open cell.
[[nodiscard]] Window within_reach(const Batch& batch);

template <class Visit>
void for_each_open_cell(const Board& board, Window window, Visit visit) {
  for (int row = window.first.row; row <= window.last.row; ++row) {
    for (int col = window.first.col; col <= window.last.col; ++col) {
      if (!board.is_blocked({row, col})) visit(Cell{row, col});
    }
  }
}

/// A value for each cell of a window.
template <class Value>
class Layer {
 public:
  /// Open cells get `open`, and blocked ones `blocked`.
  Layer(const Board& board, Window window, Value open, Value blocked) : window_(window) {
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

}  // namespace knightwalk
