#include "exact/src/symmetry.hpp"

#include <functional>

namespace knightwalk::exact_detail {
namespace {

template <class MirrorMove, class MirrorCell>
bool is_unchanged(const Board& board, const Moves& moves, MirrorMove mirror_move,
                  MirrorCell mirror_cell) {
  const auto list = moves.list();
  for (const Move& move : list) {
    if (!std::binary_search(list.begin(), list.end(), mirror_move(move), std::greater<>()))
      return false;
  }
  for (int row = 0; board.has_blocked_cells() && row < board.rows(); ++row) {
    for (int col = 0; col < board.cols(); ++col) {
      if (board.is_blocked({row, col}) && !board.is_blocked(mirror_cell(row, col))) return false;
    }
  }
  return true;
}

}  // namespace

Symmetry::Symmetry(const Board& board, const Moves& moves)
    : rows_(board.rows()),
      cols_(board.cols()),
      top_bottom_(is_unchanged(
          board, moves,
          [](Move move) {
            return Move{-move.rows, move.cols, move.weight};
          },
          [&](int row, int col) {
            return Cell{rows_ - 1 - row, col};
          })),
      left_right_(is_unchanged(
          board, moves,
          [](Move move) {
            return Move{move.rows, -move.cols, move.weight};
          },
          [&](int row, int col) {
            return Cell{row, cols_ - 1 - col};
          })),
      diagonal_(rows_ == cols_ && is_unchanged(
                                      board, moves,
                                      [](Move move) {
                                        return Move{move.cols, move.rows, move.weight};
                                      },
                                      [](int row, int col) {
                                        return Cell{col, row};
                                      })) {}

double Symmetry::quick_fold(const Board& board, const Moves& moves) {
  if (board.has_blocked_cells()) return 1;
  const Symmetry symmetry(board, moves);
  return (symmetry.top_bottom_ && board.rows() > 1 ? 2 : 1) *
         (symmetry.left_right_ && board.cols() > 1 ? 2 : 1) * (symmetry.diagonal_ ? 2 : 1);
}

}  // namespace knightwalk::exact_detail
