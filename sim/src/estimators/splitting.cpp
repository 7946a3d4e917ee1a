// A population that is refilled before each step; knightwalk/sim/splitting.hpp describes it.
#include <cmath>

#include "sim/src/chains/methods.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/cell_cost.hpp"
#include "sim/src/counts/dense_step.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

using Weights = Arrivals<Probability>;

/// By halves, so that rounding does not grow with the number of cells.
Probability total_weight(std::span<const Site<Probability>> sites) {
  if (sites.size() > 8) {
    return total_weight(sites.first(sites.size() / 2)) +
           total_weight(sites.subspan(sites.size() / 2));
  }
  Probability sum;
  for (const auto& site : sites) sum += site.amount;
  return sum;
}

void place(const Board& board, Start start, Weights& arrivals) {
  arrivals.begin(board);
  if (!start.is_uniform()) return arrivals.add(start.cell(), 1.0);
  const std::int64_t cells = board.open_cells();
  for (std::int64_t index = 0; index < cells; ++index) {
    arrivals.add(board.open_cell(index), 1 / static_cast<double>(cells));
  }
}

std::vector<Probability> split_once(const Board& board, const Moves& moves, const Block& block,
                                    Weights& arrivals) {
  const std::uint64_t population = block.walks;
  const Steps& steps = *block.steps;
  Binomial binomial(block.key);
  MultinomialStep multinomial(board, moves);
  DenseStep dense(board, moves);
  DenseStep::Sites sites;
  place(board, block.start, arrivals);
  arrivals.move_into(sites);

  const double per_walker = 1 / static_cast<double>(population);
  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(static_cast<std::int64_t>(count)) * per_walker;
  };
  KahanSum lost;
  const auto walkers = [&](const auto&) { return population; };
  const auto land = [&](const auto& site, Cell cell, std::uint64_t count) {
    arrivals.add(cell, site.amount * share(count));
  };
  const auto lose = [&](const auto& site, std::uint64_t count) {
    if (lost.value() < 0.5) lost.add(site.amount.to_double() * share(count));
  };

  std::vector<Probability> curve(steps.size());
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed] && !sites.empty(); ++step) {
      block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
      if (dense.suits(sites)) {
        lost.add(dense.step(sites, population, multinomial, binomial, lost.value() < 0.5));
      } else {
        multinomial.step(sites, binomial, walkers, land, lose);
        arrivals.move_into(sites);
      }
    }
    // The two are equal but for rounding, and the first is exactly 1 until a walker is lost.
    curve[listed] = lost.value() < 0.5 ? 1 - lost.value() : total_weight(sites);
  }
  return curve;
}

Kernel splitting_kernel(const Board& board, const Moves& moves, const Machine& /*machine*/) {
  return [board, moves, arrivals = Weights()](const Block& block, BlockResult& found) mutable {
    found.estimates = split_once(board, moves, block, arrivals);
  };
}

/// Splitting never dies out, and reaches every cell that any walk can.
CellSpread splitting_spread(const RunSize& size) {
  return {static_cast<double>(size.problem->steps), kMaxStepsOneByOne, HUGE_VAL};
}

}  // namespace

Estimator splitting_entry() {
  const auto seconds = [](const RunSize& size) {
    return seconds_by_cells(*size.problem, splitting_spread(size), 8e-9);
  };
  const auto bytes = [](const RunSize& size) {
    return bytes_by_cells(*size.problem, splitting_spread(size));
  };
  return {.name = "splitting",
          .noise = &splitting_noise(),
          .stream = SimMethod::splitting,
          .kernel = splitting_kernel,
          .seconds = seconds,
          .bytes = bytes,
          .goes_by_cells = true,
          .walks_are_per_run = true,
          .largest_trial_budget = kMaxWalks,
          .trial_budget_factor = 1'000,
          .on_chains = splitting_on_chains()};
}

}  // namespace knightwalk::sim_detail
