#include "exact/src/window.hpp"

#include "exact/src/confinement.hpp"

namespace knightwalk::exact_detail {

Window offsets_of(const Moves& moves) {
  Window offsets;
  for (const Move& move : moves.list()) offsets.stretch_to({move.rows, move.cols});
  return offsets;
}

Window within_reach(const Board& board, Window starts, Window offsets, std::int64_t steps) {
  const auto farthest = [&](Cell from, Cell stride) {
    const auto row = std::clamp<std::int64_t>(from.row + steps * stride.row, 0, board.rows() - 1);
    const auto col = std::clamp<std::int64_t>(from.col + steps * stride.col, 0, board.cols() - 1);
    return Cell{static_cast<int>(row), static_cast<int>(col)};
  };
  return {farthest(starts.first, offsets.first), farthest(starts.last, offsets.last)};
}

Cone::Cone(const Batch& batch) : batch_(&batch) {
  require_fit(batch.board, batch.moves);
  if (batch.starts.empty()) return;
  const Window board = whole(batch.board);
  starts_ = {.first = board.last, .last = board.first};
  for (const Start start : batch.starts) {
    require_open(batch.board, start);
    starts_.stretch_to(start.is_uniform() ? board.first : start.cell());
    if (start.is_uniform()) starts_.stretch_to(board.last);
  }
}

Window Cone::at(std::int64_t step) const {
  if (batch_->starts.empty()) return {};
  return within_reach(batch_->board, starts_, offsets_of(batch_->moves),
                      batch_->steps.last() - step);
}

double reachable_cells(const Batch& batch) {
  const Window window = within_reach(batch);
  const auto rows = static_cast<double>(window.rows());
  const auto cols = static_cast<double>(window.cols());
  return rows * cols * reachable_share(batch, rows, cols);
}

}  // namespace knightwalk::exact_detail
