#include "exact/src/rectangle/symmetry.hpp"

#include <functional>

namespace knightwalk::exact_detail {
namespace {

/// `mirror` reflects an offset, and `corner` is where that takes the cell 0,0.
bool is_unchanged(const Board& board, const Moves& moves, Cell (*mirror)(Cell), Cell corner) {
  const auto list = moves.list();
  for (const Move& move : list) {
    const Cell image = mirror({move.rows, move.cols});
    if (!std::binary_search(list.begin(), list.end(), Move{image.row, image.col, move.weight},
                            std::greater<>()))
      return false;
  }
  for (int row = 0; board.has_blocked_cells() && row < board.rows(); ++row) {
    for (int col = 0; col < board.cols(); ++col) {
      if (!board.is_blocked({row, col})) continue;
      const Cell image = mirror({row, col});
      if (!board.is_blocked({corner.row + image.row, corner.col + image.col})) return false;
    }
  }
  return true;
}

Cell upside_down(Cell cell) { return {-cell.row, cell.col}; }
Cell right_to_left(Cell cell) { return {cell.row, -cell.col}; }
Cell transposed(Cell cell) { return {cell.col, cell.row}; }

}  // namespace

Symmetry::Symmetry(const Board& board, const Moves& moves)
    : rows_(board.rows()),
      cols_(board.cols()),
      top_bottom_(is_unchanged(board, moves, upside_down, {rows_ - 1, 0})),
      left_right_(is_unchanged(board, moves, right_to_left, {0, cols_ - 1})),
      diagonal_(rows_ == cols_ && is_unchanged(board, moves, transposed, {0, 0})) {}

double Symmetry::quick_fold(const Board& board, const Moves& moves) {
  if (board.has_blocked_cells()) return 1;
  const Symmetry symmetry(board, moves);
  return (symmetry.top_bottom_ && board.rows() > 1 ? 2 : 1) *
         (symmetry.left_right_ && board.cols() > 1 ? 2 : 1) * (symmetry.diagonal_ ? 2 : 1);
}

}  // namespace knightwalk::exact_detail
