#include "knightwalk/exact/prospects.hpp"

#include <tuple>
#include <utility>

#include "exact/src/regions.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

class VarianceBound {
 public:
  explicit VarianceBound(const Batch& batch)
      : batch_(&batch),
        window_(within_reach(batch)),
        now_(batch.board, window_, 0, 0),
        next_(now_) {}

  void step(const Survival& before, const Survival& after) {
    const auto total_weight = static_cast<double>(batch_->moves.total_weight());
    for_each_open_cell(batch_->board, window_, [&](Cell from) {
      if (after[from].is_zero()) return;
      const Probability inverse = 1.0 / after[from];
      double sum = 0;
      for (const Move& move : batch_->moves.list()) {
        const Cell to{from.row + move.rows, from.col + move.cols};
        const double factor = window_.contains(to) ? (before[to] * inverse).to_double() : 0;
        sum += move.weight * ((factor - 1) * (factor - 1) + (factor > 0 ? factor * now_[to] : 0));
      }
      next_[from] = sum / total_weight;
    });
    std::swap(now_, next_);
  }

  [[nodiscard]] double from(Start start, const Survival& survival) const {
    if (!start.is_uniform()) return now_[start.cell()];
    Probability weighted;
    Probability all;
    for_each_open_cell(batch_->board, window_, [&](Cell cell) {
      weighted += survival[cell] * now_[cell];
      all += survival[cell];
    });
    return all.is_zero() ? 0 : (weighted / all).to_double();
  }

 private:
  const Batch* batch_;
  Window window_;
  Layer<double> now_;
  Layer<double> next_;
};

std::vector<Curve<Prospects>> prospects_in(const Batch& batch, const Progress& progress) {
  std::vector<Curve<Prospects>> curves(batch.starts.size(), {batch.steps});
  VarianceBound variance(batch);
  std::int64_t step = 0;
  std::size_t listed = batch.steps[0] == 0 ? 1 : 0;
  const auto follow = [&](const Survival& before, const Survival& after) {
    variance.step(before, after);
    if (++step != batch.steps[listed]) return;
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i].values[listed].unevenness = variance.from(batch.starts[i], after);
    }
    ++listed;
  };
  const auto table = solve_by_table(batch, progress, follow);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (std::size_t j = 0; j < batch.steps.size(); ++j) {
      curves[i].values[j].survival = table[i].values[j];
    }
  }
  return curves;
}

}  // namespace

std::vector<Curve<Prospects>> prospects(const Batch& batch, const Progress& progress) {
  std::ignore = chosen_method(batch, ExactMethod::table);
  return by_region(batch, progress, prospects_in);
}

}  // namespace knightwalk
