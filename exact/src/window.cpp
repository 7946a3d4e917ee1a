#include "window.hpp"

#include <algorithm>
#include <cstdint>

namespace knightwalk {
namespace {

void stretch_to(Window& window, Cell cell) {
  window.first = {std::min(window.first.row, cell.row), std::min(window.first.col, cell.col)};
  window.last = {std::max(window.last.row, cell.row), std::max(window.last.col, cell.col)};
}

}  // namespace

Window within_reach(const Batch& batch) {
  const Board& board = batch.board;
  const Cell corner{board.rows() - 1, board.cols() - 1};
  if (batch.starts.empty()) return {};

  Window starts{.first = corner, .last = {0, 0}};
  for (const Start start : batch.starts) {
    require_open(board, start);
    stretch_to(starts, start.is_uniform() ? Cell{0, 0} : start.cell());
    if (start.is_uniform()) stretch_to(starts, corner);
  }

  Window one_step;
  for (const Move& move : batch.moves.list()) stretch_to(one_step, {move.rows, move.cols});

  const auto farthest = [&](Cell from, Cell stride) {
    const std::int64_t steps = batch.steps.last();
    const auto row = std::clamp<std::int64_t>(from.row + steps * stride.row, 0, corner.row);
    const auto col = std::clamp<std::int64_t>(from.col + steps * stride.col, 0, corner.col);
    return Cell{static_cast<int>(row), static_cast<int>(col)};
  };
  return {farthest(starts.first, one_step.first), farthest(starts.last, one_step.last)};
}

}  // namespace knightwalk
