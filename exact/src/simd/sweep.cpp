// Decides the order of the rows: several steps at a time while they are in the cache, and bands of
// the board side by side on the threads.
#include <algorithm>
#include <array>
#include <cmath>

#include "exact/src/methods.hpp"
#include "exact/src/simd/folded_table.hpp"
#include "knightwalk/model/batch_curves.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr int kMostStepsTogether = 16;

/// An edge of a band, which moves by `slope` times the table's lag with each step.
struct BandEdge {
  int row;
  int slope;
};

class Sweep {
 public:
  /// Plans up to `most_steps` after the step `done`.
  Sweep(FoldedTable& table, std::int64_t done, std::int64_t most_steps, int threads)
      : table_(&table), done_(done) {
    // Below this, synchronising the threads would cost more than they save.
    constexpr std::size_t kCellsPerThread = 1U << 16U;
    constexpr std::size_t kCellsInCache = 1U << 16U;
    const Window cells = table.needed(done + 1);
    const auto rows = static_cast<int>(cells.rows());
    const int lag = std::max(1, table.lag());
    threads_ =
        static_cast<int>(std::clamp<std::size_t>(cells.cells() / kCellsPerThread, 1, threads));
    if (cells.cells() > kCellsInCache) {
      const auto fitting = static_cast<int>(4 * kCellsInCache / (lag * cells.cols()));
      // A band must be high enough for both of its edges to move in.
      const int by_height = threads_ > 1 ? rows / (4 * threads_ * lag) : kMostStepsTogether;
      steps_ = static_cast<int>(std::clamp<std::int64_t>(
          std::min({fitting, by_height, kMostStepsTogether}), 1, most_steps));
    }
    // Bands differ in work, so there are several for each thread.
    if (threads_ > 1)
      bands_ = std::min(8 * threads_, steps_ > 1 ? rows / (2 * steps_ * lag) : rows);
    for (int step = 0; step < steps_; ++step) needed_[step] = table.needed(done + 1 + step);
  }

  /// Returns how many steps it took.
  int run() {
    if (bands_ == 1) {
      fill({edge(0), 0}, {edge(1), 0});
      return steps_;
    }
#pragma omp parallel num_threads(threads_)
    {
      // Each band narrows with each step, and so needs nothing of its neighbours.
#pragma omp for schedule(dynamic)
      for (int band = bands_ - 1; band >= 0; --band) {
        fill({edge(band), band > 0 ? 1 : 0}, {edge(band + 1), band + 1 < bands_ ? -1 : 0});
      }
      // That leaves a wedge between each two.
#pragma omp for schedule(dynamic)
      for (int band = bands_ - 1; band > 0; --band) fill({edge(band), -1}, {edge(band), 1});
    }
    return steps_;
  }

 private:
  [[nodiscard]] int edge(int band) const {
    return needed_[0].first.row + static_cast<int>(needed_[0].rows()) * band / bands_;
  }

  /// Goes down the rows once, with each step following the one before it at the table's lag.
  void fill(BandEdge top, BandEdge bottom) {
    const int lag = table_->lag();
    for (int front = top.row; front < bottom.row + 2 * (steps_ - 1) * lag; ++front) {
      for (int step = 0; step < steps_; ++step) {
        const int row = front - step * lag;
        if (row >= top.row + top.slope * step * lag &&
            row < bottom.row + bottom.slope * step * lag) {
          table_->compute_row(done_ + 1 + step, row, needed_[step]);
        }
      }
    }
  }

  FoldedTable* table_;
  std::int64_t done_;
  int steps_ = 1;
  int threads_ = 1;
  int bands_ = 1;
  std::array<Window, kMostStepsTogether> needed_;
};

}  // namespace

Cost simd_cost(const Batch& batch) {
  const FoldedTable::Size size = FoldedTable::size_for(batch);
  const auto steps = static_cast<double>(batch.steps.last());
  // A value that is not 0 is at least the total weight to the power of minus the steps.
  const bool may_widen = steps * std::log2(batch.moves.total_weight()) > 900;
  return {4e-9 * size.held + steps * (1e-7 + 5e-11 * size.computed * move_count(batch.moves)),
          size.held * sizeof(double) * (may_widen ? 4 : 2)};
}

Curves solve_by_simd(const Batch& batch, const Progress& progress, const Machine& machine) {
  FoldedTable table(batch, machine.simd);
  const int threads = machine.thread_count();
  Curves curves = blank_curves<Probability>(batch, threads);
  std::int64_t step = 0;
  std::int64_t safe_until = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    while (step < batch.steps[listed]) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(batch.steps.last()));
      if (step == safe_until) safe_until += table.safe_steps_after(step);
      step += Sweep(table, step, std::min(batch.steps[listed], safe_until) - step, threads).run();
    }
    record_step(curves, batch, listed, threads,
                [&](Start start) { return table.from(start, step); });
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
