#include "knightwalk/exact/distribution.hpp"

#include <tuple>
#include <utility>

#include "exact/src/lattice/landing.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/window.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/sums.hpp"

namespace knightwalk {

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

std::vector<Probability> one_step_later(const Batch& batch, const std::vector<Probability>& now) {
  const Board& board = batch.board;
  std::vector<Probability> next(now.size());
  for (std::int64_t index = 0; index < board.cells(); ++index) {
    if (now[index].is_zero()) continue;
    const Cell from = board.cell_at(index);
    const Probability share = now[index] / static_cast<double>(for_each_destination(
                                               board, batch.moves, from, [](auto...) {}));
    for_each_destination(board, batch.moves, from, [&](std::int64_t to, int weight) {
      if (to != kLosingMove) next[to] += share * (weight * toll_at(board, to).kept);
    });
  }
  return next;
}

void spread_on_lattice(const Batch& one_start, const std::function<void(const Distribution&)>& take,
                       const Progress& progress) {
  const Board& board = one_start.board;
  const Start start = one_start.starts.front();
  std::vector<Probability> now(board.cells());
  for (std::int64_t open = 0; start.is_uniform() && open < board.open_cells(); ++open)
    now[board.index_of(board.open_cell(open))] = 1 / static_cast<double>(board.open_cells());
  if (!start.is_uniform()) now[board.index_of(start.cell())] = 1.0;
  const Steps& steps = one_start.steps;
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed]; ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(steps.last()));
      now = one_step_later(one_start, now);
    }
    const Probability sum = pairwise_sum(0, now.size(), [&](std::size_t i) { return now[i]; });
    Distribution found{one_start.problem(0, listed), std::min<Probability>(sum, 1.0), {}};
    for (std::int64_t index = 0; index < board.cells(); ++index) {
      if (!now[index].is_zero()) found.places.push_back({board.cell_at(index), now[index]});
    }
    take(found);
  }
}

}  // namespace

double distribution_seconds(const Batch& batch) {
  constexpr std::string_view kJob = "the distribution";
  constexpr std::string_view kRemedy = "ask for fewer steps, fewer starts or a smaller board";
  if (batch.board.chain() != nullptr || batch.board.has_targets() || batch.board.has_layouts()) {
    throw BadInput(
        "the distribution is not for a chain, targets or random traps; ask for the chance alone");
  }
  require_steps_one_by_one(batch.steps.last(), kJob);
  Cost pass = table_cost(batch);
  if (!batch.board.is_plain()) {
    pass.seconds = 1e-8 * static_cast<double>(batch.board.cells()) * move_count(batch.moves) *
                   static_cast<double>(batch.steps.last() + 1);
    pass.bytes *= 1.5;
  }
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
    (batch.board.is_plain() ? spread : spread_on_lattice)(
        {batch.board, batch.moves, {start}, batch.steps}, take, stages.next(1));
  }
}

Distribution distribution(const Problem& problem) {
  Distribution only;
  distributions(batch_of(problem), [&](const Distribution& found) { only = found; });
  return only;
}

}  // namespace knightwalk
