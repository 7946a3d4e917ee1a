// survival(0, cell) = 1 on every open cell, and survival(k + 1, cell) is the weighted mean of
// survival(k, cell + move), which is 0 off the board and on blocked cells.
#include "exact/src/table.hpp"

#include <cstdint>
#include <utility>

#include "exact/src/methods.hpp"
#include "exact/src/regions.hpp"

namespace knightwalk::exact_detail {

namespace {

Probability mean_over_moves(const Survival& survival, Window window, const Moves& moves,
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

std::vector<Curve<Probability>> solve_by_table(const Batch& batch, const Progress& progress,
                                               const AfterStep& after_step) {
  const Window window = within_reach(batch);
  Survival now(batch.board, window, 1.0, 0.0);
  Survival next = now;
  std::vector<Curve<Probability>> curves(batch.starts.size(), {batch.steps});

  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    for (; step < batch.steps[listed]; ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(batch.steps.last()));
      for_each_open_cell(batch.board, window, [&](Cell cell) {
        next[cell] = mean_over_moves(now, window, batch.moves, cell);
      });
      if (after_step) after_step(now, next);
      std::swap(now, next);
    }
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i].values[listed] =
          from_start(batch.board, batch.starts[i], [&](Cell cell) { return now[cell]; });
    }
  }
  return curves;
}

Cost table_cost(const Batch& batch) {
  const double cells = cells_in(regions_of(batch));
  return {5e-9 * cells * static_cast<double>(batch.steps.last() + 1) * move_count(batch.moves),
          2 * cells * sizeof(Probability)};
}

}  // namespace knightwalk::exact_detail
