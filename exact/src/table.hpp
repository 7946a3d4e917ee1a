#pragma once

#include <vector>

#include "exact/src/window.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/batch_curves.hpp"
#include "knightwalk/model/curve.hpp"

namespace knightwalk::exact_detail {

/// The survival from every cell that a batch depends on, one step after another.
class SurvivalTable {
 public:
  SurvivalTable(const Batch& batch, int threads);

  /// Takes a step. Only the cells of `needed` are up to date afterwards.
  void step(Window needed);

  [[nodiscard]] const Layer<Probability>& now() const { return now_; }
  [[nodiscard]] const Layer<Probability>& before() const { return before_; }
  [[nodiscard]] Probability from(Start start) const {
    return from_start(batch_->board, start, [&](Cell cell) { return now_[cell]; });
  }

 private:
  const Batch* batch_;
  int threads_;
  Window window_;
  Layer<Probability> now_;
  Layer<Probability> before_;
};

/// A curve for each start, from a table that has `step(needed)` and `from(start)`.
template <class Table>
[[nodiscard]] auto curves_by_table(const Batch& batch, const Progress& progress, int threads) {
  const Cone cone(batch);
  Table table(batch, threads);
  auto curves = blank_curves<decltype(table.from({}))>(batch, threads);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    while (step < batch.steps[listed]) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(batch.steps.last()));
      table.step(cone.at(++step));
    }
    record_step(curves, batch, listed, threads, [&](Start start) { return table.from(start); });
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
