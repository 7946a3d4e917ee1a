#include "knightwalk/exact/certainty.hpp"

#include <atomic>
#include <utility>

#include "exact/src/lattice/mean_over_layouts.hpp"
#include "exact/src/regions.hpp"
#include "exact/src/sparse/methods.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

/// The endings that are possible, as bits: both together are Certainty::uncertain.
using Endings = std::uint8_t;
constexpr auto kSurvives = static_cast<Endings>(Certainty::always_survives);
constexpr auto kLost = static_cast<Endings>(Certainty::always_lost);

class EndingsTable {
 public:
  EndingsTable(const Batch& batch, int threads)
      : batch_(&batch),
        threads_(threads),
        window_(within_reach(batch)),
        now_(batch.board, window_, kSurvives, kLost),
        next_(now_) {}

  void step(Window needed) {
    if (!changing_.exchange(false)) return;
    for_each_open_cell(batch_->board, needed, threads_, [&](Cell from) {
      Endings endings = 0;
      for (const Move& move : batch_->moves.list()) {
        const Cell to{from.row + move.rows, from.col + move.cols};
        endings |= window_.contains(to) ? now_[to] : kLost;
      }
      if (endings != now_[from] && !changing_) changing_ = true;
      next_[from] = endings;
    });
    std::swap(now_, next_);
  }

  [[nodiscard]] Certainty from(Start start) const {
    if (!start.is_uniform()) return static_cast<Certainty>(now_[start.cell()]);
    Endings endings = 0;
    for_each_open_cell(batch_->board, window_, [&](Cell cell) { endings |= now_[cell]; });
    return static_cast<Certainty>(endings);
  }

 private:
  const Batch* batch_;
  int threads_;
  Window window_;
  Layer<Endings> now_;
  Layer<Endings> next_;
  /// Once a step changes nothing, no later one does.
  std::atomic<bool> changing_ = true;
};

}  // namespace

std::vector<Curve<Certainty>> certainties(const Batch& batch, const Machine& machine) {
  require_steps_one_by_one(batch.steps.last(), "the search for certain cases");
  if (batch.board.has_layouts()) {
    return combine_layouts(
        batch, {}, machine, sparse_table_cost(batch),
        [](const Batch& one, const Progress& /*part*/, const Machine& own) {
          return certainties(one, own);
        },
        [](Certainty& all, Certainty one) { all = all == one ? all : Certainty::uncertain; },
        [](Certainty& /*all*/, double /*layouts*/) {});
  }
  if (!batch.board.is_plain()) {
    require_memory(sparse_table_cost(batch).bytes, "the search for certain cases",
                   "choose a smaller board or chain");
    return sparse_certainties(batch);
  }
  return by_region(batch, {}, machine, curves_by_table<EndingsTable>);
}

}  // namespace knightwalk
