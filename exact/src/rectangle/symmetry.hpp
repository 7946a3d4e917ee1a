#pragma once

#include <algorithm>
#include <utility>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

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

}  // namespace knightwalk::exact_detail
