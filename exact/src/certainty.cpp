#include "knightwalk/exact/certainty.hpp"

#include <utility>

#include "base/src/resources.hpp"
#include "exact/src/regions.hpp"
#include "exact/src/window.hpp"

namespace knightwalk {

using namespace base_detail;
using namespace exact_detail;

namespace {

/// The endings that are possible, as bits: both together are Certainty::uncertain.
using Endings = std::uint8_t;
constexpr auto kSurvives = static_cast<Endings>(Certainty::always_survives);
constexpr auto kLost = static_cast<Endings>(Certainty::always_lost);

std::vector<Curve<Certainty>> certainties_in(const Batch& batch, const Progress& /*progress*/) {
  const Window window = within_reach(batch);
  Layer<Endings> now(batch.board, window, kSurvives, kLost);
  Layer<Endings> next = now;
  std::vector<Curve<Certainty>> curves(batch.starts.size(), {batch.steps});

  bool changing = true;
  const auto look_ahead = [&](Cell from) {
    Endings endings = 0;
    for (const Move& move : batch.moves.list()) {
      const Cell to{from.row + move.rows, from.col + move.cols};
      endings |= window.contains(to) ? now[to] : kLost;
    }
    changing = changing || endings != now[from];
    next[from] = endings;
  };
  const auto endings_from = [&](Start start) {
    if (!start.is_uniform()) return now[start.cell()];
    Endings endings = 0;
    for_each_open_cell(batch.board, window, [&](Cell cell) { endings |= now[cell]; });
    return endings;
  };

  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    for (; changing && step < batch.steps[listed]; ++step) {
      changing = false;
      for_each_open_cell(batch.board, window, look_ahead);
      std::swap(now, next);
    }
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i].values[listed] = static_cast<Certainty>(endings_from(batch.starts[i]));
    }
  }
  return curves;
}

}  // namespace

std::vector<Curve<Certainty>> certainties(const Batch& batch) {
  require_steps_one_by_one(batch.steps.last(), "the search for certain cases");
  return by_region(batch, {}, certainties_in);
}

}  // namespace knightwalk
