// A count for each cell, split by binomial draws: the distribution of walkers, at any number of
// walks.
#include <algorithm>

#include "base/src/portable_math.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/cell_cost.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {

using namespace base_detail;

namespace {

using Headcounts = Arrivals<std::uint64_t>;

/// Puts each walker on any of `cells` open cells, from the one numbered `first`.
void scatter(const Board& board, std::int64_t first, std::int64_t cells, std::uint64_t walkers,
             Binomial& binomial, Headcounts& arrivals) {
  if (walkers == 0) return;
  if (cells == 1) return arrivals.add(board.open_cell(first), walkers);
  const std::int64_t half = cells / 2;
  const std::uint64_t in_half = binomial(walkers, half, cells);
  scatter(board, first, half, in_half, binomial, arrivals);
  scatter(board, first + half, cells - half, walkers - in_half, binomial, arrivals);
}

Kernel population_kernel(const Board& board, const Moves& moves, const Machine& /*machine*/) {
  return [board, multinomial = MultinomialStep(board, moves), arrivals = Headcounts()](
             const Block& block, BlockResult& found) mutable {
    Binomial binomial(block.key);
    arrivals.begin(board);
    if (block.start.is_uniform()) {
      scatter(board, 0, board.open_cells(), block.walks, binomial, arrivals);
    } else {
      arrivals.add(block.start.cell(), block.walks);
    }

    std::uint64_t survivors = block.walks;
    const auto walkers = [](const auto& site) { return site.amount; };
    const auto land = [&](const auto&, Cell cell, std::uint64_t count) {
      arrivals.add(cell, count);
    };
    const auto lose = [&](const auto&, std::uint64_t count) { survivors -= count; };
    const Steps& steps = *block.steps;
    std::vector<Site<std::uint64_t>> sites;
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size() && survivors > 0; ++listed) {
      for (; step < steps[listed] && survivors > 0; ++step) {
        block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
        arrivals.move_into(sites);
        multinomial.step(sites, binomial, walkers, land, lose);
      }
      found.add_survivors(listed, survivors);
    }
  };
}

/// A population dies out, and only as many cells are occupied as it has walkers.
CellSpread population_spread(const RunSize& size) {
  const double log_walks = portable_log(size.walks + 1);
  return {std::min(static_cast<double>(size.problem->steps), 2 * size.length.decay * log_walks),
          std::sqrt(2 * log_walks), size.walks};
}

}  // namespace

Estimator population_entry() {
  // At the rim of a population the counts are small, and their draws slow.
  const auto seconds = [](const RunSize& size) {
    return seconds_by_cells(*size.problem, population_spread(size), 2e-8);
  };
  const auto bytes = [](const RunSize& size) {
    return bytes_by_cells(*size.problem, population_spread(size));
  };
  return {.name = "population",
          .noise = &binomial_noise(),
          .stream = SimMethod::population,
          .kernel = population_kernel,
          .seconds = seconds,
          .bytes = bytes,
          .goes_by_cells = true,
          .largest_trial_budget = kMaxWalks};
}

}  // namespace knightwalk::sim_detail
