// survival(0, cell) = 1 on every open cell, and survival(k + 1, cell) is the weighted mean of
// survival(k, cell + move), which is 0 off the board and on blocked cells.
#include "exact/src/table.hpp"
#include "exact/src/lattice/stencil_table.hpp"
#include "exact/src/sparse/methods.hpp"

#include <cstdint>
#include <utility>

#include "exact/src/methods.hpp"
#include "exact/src/regions.hpp"

namespace knightwalk::exact_detail {

namespace {

Probability mean_over_moves(const Layer<Probability>& survival, Window window, const Moves& moves,
                            Cell from) {
  Probability sum;
  for (const Move& move : moves.list()) {
    const Cell to{from.row + move.rows, from.col + move.cols};
    if (window.contains(to)) sum += survival[to] * move.weight;
  }
  // Dividing last keeps a certain case at exactly 1: nine ninths would add up to more.
  return sum / static_cast<double>(moves.total_weight());
}

}  // namespace

SurvivalTable::SurvivalTable(const Batch& batch, int threads)
    : batch_(&batch),
      threads_(threads),
      window_(within_reach(batch)),
      now_(batch.board, window_, 1.0, 0.0),
      before_(now_) {}

void SurvivalTable::step(Window needed) {
  std::swap(now_, before_);
  for_each_open_cell(batch_->board, needed, threads_, [&](Cell cell) {
    now_[cell] = mean_over_moves(before_, window_, batch_->moves, cell);
  });
}

Cost table_cost(const Batch& batch) {
  if (batch.board.chain() != nullptr) return sparse_table_cost(batch);
  if (!batch.board.is_plain()) return stencil_cost(batch);
  const double cells = cells_in(regions_of(batch));
  return {5e-9 * cells * static_cast<double>(batch.steps.last() + 1) * move_count(batch.moves),
          2 * cells * sizeof(Probability)};
}

}  // namespace knightwalk::exact_detail
