// survival(0, cell) = 1 on every open cell, and survival(k + 1, cell) is the weighted mean of
// survival(k, cell + move), which is 0 off the board and on blocked cells.
#include "table.hpp"

#include <cstdint>
#include <utility>

#include "knightwalk/model/limits.hpp"

namespace knightwalk {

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

Probability mean_over_cells(const Survival& survival, const Board& board) {
  Probability sum;
  for (int row = 0; row < board.rows(); ++row) {
    Probability row_sum;  // Row by row, so that rounding grows with the side and not the area.
    for (int col = 0; col < board.cols(); ++col) row_sum += survival[{row, col}];
    sum += row_sum;
  }
  return sum / static_cast<double>(board.open_cells());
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
      const Start start = batch.starts[i];
      curves[i].values[listed] =
          start.is_uniform() ? mean_over_cells(now, batch.board) : now[start.cell()];
    }
  }
  return curves;
}

double table_seconds(const Batch& batch) {
  constexpr double kSecondsPerMove = 5e-9;
  constexpr std::string_view kRemedy = "ask for fewer steps, fewer starts or a smaller board";
  const auto cells = static_cast<double>(within_reach(batch).cells());
  const auto cases = static_cast<double>(batch.starts.size() * batch.steps.size());
  require_steps_one_by_one(batch.steps.last(), "the table");
  require_memory((2 * cells + cases) * sizeof(Probability), "the table", kRemedy);
  const double seconds = kSecondsPerMove * cells * static_cast<double>(batch.steps.last() + 1) *
                         static_cast<double>(batch.moves.list().size());
  require_time(seconds, "the table", kRemedy);
  return seconds;
}

}  // namespace knightwalk
