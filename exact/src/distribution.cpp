#include "knightwalk/exact/distribution.hpp"

#include <tuple>
#include <utility>

#include "base/src/resources.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/window.hpp"

namespace knightwalk {

using namespace base_detail;
using namespace exact_detail;

namespace {

using Chances = Layer<Probability>;

Distribution summed_up(Problem problem, Window window, const Chances& chances) {
  Distribution found{std::move(problem), 0.0, {}};
  for (int row = window.first.row; row <= window.last.row; ++row) {
    Probability row_sum;
    for (int col = window.first.col; col <= window.last.col; ++col) {
      const Probability chance = chances[{row, col}];
      if (!chance.is_zero()) found.places.push_back({{row, col}, chance});
      row_sum += chance;
    }
    found.survival += row_sum;
  }
  found.survival = std::min<Probability>(found.survival, 1.0);
  return found;
}

void spread(const Batch& one_start, const std::function<void(const Distribution&)>& take,
            const Progress& progress) {
  const Board& board = one_start.board;
  const Start start = one_start.starts.front();
  const Window window = within_reach(one_start);
  Chances now(board, window, start.is_uniform() ? 1 / static_cast<double>(board.open_cells()) : 0,
              0.0);
  if (!start.is_uniform()) now[start.cell()] = 1.0;
  Chances next = now;
  const auto gather = [&](Cell to) {
    Probability sum;
    for (const Move& move : one_start.moves.list()) {
      const Cell from{to.row - move.rows, to.col - move.cols};
      if (window.contains(from) && !now[from].is_zero()) sum += now[from] * move.weight;
    }
    next[to] = sum / static_cast<double>(one_start.moves.total_weight());
  };

  const Steps& steps = one_start.steps;
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed]; ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(steps.last()));
      for_each_open_cell(board, window, gather);
      std::swap(now, next);
    }
    take(summed_up(one_start.problem(0, listed), window, now));
  }
}

}  // namespace

double distribution_seconds(const Batch& batch) {
  constexpr std::string_view kJob = "the distribution";
  constexpr std::string_view kRemedy = "ask for fewer steps, fewer starts or a smaller board";
  if (batch.board.goes_as_chain())
    throw BadInput(
        "the distribution is only for a board without targets; ask for the chance alone");
  require_steps_one_by_one(batch.steps.last(), kJob);
  const Cost pass = table_cost(batch);
  require_memory(2.5 * pass.bytes, kJob, kRemedy);
  const double seconds = pass.seconds * static_cast<double>(batch.starts.size());
  require_time(seconds, kJob, kRemedy);
  return seconds;
}

void distributions(const Batch& batch, const std::function<void(const Distribution&)>& take,
                   const Progress& progress) {
  std::ignore = distribution_seconds(batch);
  Stages stages(progress, static_cast<double>(batch.starts.size()));
  for (const Start start : batch.starts) {
    spread({batch.board, batch.moves, {start}, batch.steps}, take, stages.next(1));
  }
}

Distribution distribution(const Problem& problem) {
  Distribution only;
  distributions(batch_of(problem), [&](const Distribution& found) { only = found; });
  return only;
}

}  // namespace knightwalk
