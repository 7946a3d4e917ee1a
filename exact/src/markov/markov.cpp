#include <algorithm>
#include <cmath>

#include "exact/src/confinement.hpp"
#include "exact/src/markov/classes.hpp"
#include "exact/src/markov/powers.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/sparse/equations.hpp"
#include "exact/src/window.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk::exact_detail {
namespace {

/// About when the chain of a piece that can retrace its steps has converged to 30 digits.
double settling_steps(const Batch& batch) {
  return 200 + 4 * crossing_steps(batch.board, batch.moves);
}

bool can_retrace(const Moves& moves) {
  const auto list = moves.list();
  // The list is sorted, so each move's opposite is as far from the other end.
  return std::equal(list.begin(), list.end(), list.rbegin(), [](const Move& a, const Move& b) {
    return a.rows == -b.rows && a.cols == -b.cols;
  });
}

}  // namespace

Cost markov_cost(const Batch& batch) {
  const auto steps = static_cast<double>(batch.steps.last());
  const double states =
      std::min(reachable_cells(batch), static_cast<double>(batch.board.cells()) /
                                           Symmetry::quick_fold(batch.board, batch.moves));
  const double step_seconds = kSecondsPerPreciseTerm * states * (move_count(batch.moves) + 1);
  const double surely =
      std::min(steps * step_seconds, 2 * squaring_seconds(states, batch.steps.last()));
  const double hopefully = std::min(surely, settling_steps(batch) * step_seconds);
  // A narrow door between holes delays convergence, and one-way moves on a plain board prevent it.
  // Otherwise, where this is the only method left, it is worth a try.
  const bool is_needed = batch.steps.last() > kMaxStepsOneByOne;
  const bool hopes = batch.board.has_blocked_cells()
                         ? is_needed
                         : can_retrace(batch.moves) || (is_needed && !is_one_way(batch.moves));
  return {(hopes ? hopefully : surely) + 20 * step_seconds + 3e-7 * cases_of(batch),
          states * (500 + 60 * move_count(batch.moves))};
}

Curves solve_by_markov(const Batch& batch, const Progress& progress) {
  const BoardChain board(batch, batch.steps.last());
  std::vector<std::vector<std::size_t>> starts_of(board.chain().states());
  std::vector<std::size_t> uniform_starts;
  for (std::size_t i = 0; i < batch.starts.size(); ++i) {
    const Start start = batch.starts[i];
    (start.is_uniform() ? uniform_starts : starts_of[board.state_of(start.cell())]).push_back(i);
  }

  Curves curves(batch.starts.size(), {batch.steps});
  PreciseVector over_all_cells(uniform_starts.empty() ? 0 : batch.steps.size(), precise(0));
  Stages stages(progress, static_cast<double>(board.chain().states()));
  // Each connected component has a decay rate of its own.
  for (const std::vector<int>& component : components_of(board.chain())) {
    const auto take = [&](std::size_t listed, const PreciseVector& values,
                          const mpf_class& factor) {
      mpf_class survival = precise(0);
      for (std::size_t i = 0; i < component.size(); ++i) {
        if (starts_of[component[i]].empty() && uniform_starts.empty()) continue;
        survival = values[i] * factor;
        for (const std::size_t start : starts_of[component[i]])
          curves[start].values[listed] = nearest(survival);
        if (!uniform_starts.empty())
          over_all_cells[listed] += survival * board.images(component[i]);
      }
    };
    follow(board.chain().part(component), batch.steps, 20 * settling_steps(batch), take,
           stages.next(static_cast<double>(component.size())));
  }

  for (std::size_t listed = 0; listed < over_all_cells.size(); ++listed) {
    over_all_cells[listed] /= batch.board.open_cells();
    for (const std::size_t start : uniform_starts) {
      curves[start].values[listed] = nearest(over_all_cells[listed]);
    }
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
