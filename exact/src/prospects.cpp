#include "knightwalk/exact/prospects.hpp"

#include <tuple>
#include <utility>

#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/regions.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/exact/solve.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

class ProspectsTable {
 public:
  ProspectsTable(const Batch& batch, int threads)
      : batch_(&batch),
        threads_(threads),
        survival_(batch, threads),
        window_(within_reach(batch)),
        now_(batch.board, window_, 0, 0),
        next_(now_) {}

  void step(Window needed) {
    survival_.step(needed);
    const Layer<Probability>& before = survival_.before();
    const Layer<Probability>& after = survival_.now();
    const auto total_weight = static_cast<double>(batch_->moves.total_weight());
    for_each_open_cell(batch_->board, needed, threads_, [&](Cell from) {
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

  [[nodiscard]] Prospects from(Start start) const {
    if (!start.is_uniform()) return {survival_.from(start), now_[start.cell()]};
    Probability weighted;
    Probability all;
    for_each_open_cell(batch_->board, window_, [&](Cell cell) {
      weighted += survival_.now()[cell] * now_[cell];
      all += survival_.now()[cell];
    });
    return {survival_.from(start), all.is_zero() ? 0 : (weighted / all).to_double()};
  }

 private:
  const Batch* batch_;
  int threads_;
  SurvivalTable survival_;
  Window window_;
  /// The variance bound.
  Layer<double> now_;
  Layer<double> next_;
};

}  // namespace

std::vector<Curve<Prospects>> prospects(const Batch& batch, const Progress& progress,
                                        const Machine& machine) {
  require_steps_one_by_one(batch.steps.last(), "the bound on the variance");
  std::ignore = chosen_method(batch, ExactMethod::table);
  if (batch.board.has_layouts()) {
    // Each layout counts for as much as it adds to the mean.
    const auto add = [](Prospects& sum, const Prospects& one) {
      if (one.survival.is_zero()) return;
      sum.survival += one.survival;
      sum.unevenness +=
          (one.unevenness - sum.unevenness) * (one.survival / sum.survival).to_double();
    };
    return combine_layouts(batch, progress, machine, sparse_table_cost(batch), prospects, add,
                           [](Prospects& sum, double layouts) { sum.survival /= layouts; });
  }
  if (!batch.board.is_plain()) {
    require_memory(1.5 * sparse_table_cost(batch).bytes, "the bound on the variance",
                   "choose a smaller board or chain, or only the method walkers");
    return sparse_prospects(batch, progress, machine.thread_count());
  }
  return by_region(batch, progress, machine, curves_by_table<ProspectsTable>);
}

}  // namespace knightwalk
