// A fixed number of walkers, of which each that is lost starts again where a survivor stands. The
// product of the shares that survive each step is unbiased (Del Moral, 2004).
#include <functional>

#include "sim/src/chains/methods.hpp"
#include "sim/src/counts/random_words.hpp"
#include "sim/src/estimators/table.hpp"
#include "sim/src/walkers/sliced_walks.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Adds the estimates of one population, each times its size.
void add_population(SlicedWalks& walks, const Block& block, std::uint64_t group, std::size_t size,
                    BlockResult& found) {
  const Steps& steps = *block.steps;
  walks.begin(block, group, size);
  // The walkers' own streams count up from 0.
  RandomWords random(block.key, ~group);
  Probability weight = static_cast<double>(size);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed]; ++step) {
      if (step % 256 == 255) block.progress(0);
      std::uint64_t alive = 0;
      walks.advance({&alive, 1}, 1);
      if (alive == 0) return;
      if (alive == size) continue;
      weight *= static_cast<double>(alive) / static_cast<double>(size);
      // From a random first one, each survivor is as likely to be copied as any other.
      walks.restart(size, random.below(alive));
    }
    found.estimates[listed] += weight;
  }
}

/// A run that is too large for one block is made of several populations of like size.
void run_fleming_viot(SlicedWalks& walks, const Block& block, BlockResult& found) {
  const std::uint64_t groups = (block.walks - 1) / WalkerBlock::kMostWalks + 1;
  found.estimates.assign(block.steps->size(), 0.0);
  for (std::uint64_t group = 0; group < groups; ++group) {
    if (group > 0) block.progress(static_cast<double>(group) / static_cast<double>(groups));
    add_population(walks, block, group, (block.walks + group) / groups, found);
  }
  for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
}

}  // namespace

Estimator fleming_viot_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine& machine) -> Kernel {
    return std::bind_front(run_fleming_viot, SlicedWalks(board, moves, machine.simd));
  };
  const auto seconds = [](const RunSize& size) {
    const Problem& problem = *size.problem;
    const bool is_plain = problem.moves.is_knight() && !problem.board.has_blocked_cells();
    return 1e-6 + (size.walks + 256) * (1 + static_cast<double>(problem.steps)) *
                      (is_plain ? 2e-10 : 1e-9);
  };
  return {.name = "fleming-viot",
          .noise = &unguided_noise(),
          .stream = SimMethod{9},
          .kernel = kernel,
          .seconds = seconds,
          .default_runs = kEvenRuns,
          .on_chains = fleming_viot_on_chains()};
}

}  // namespace knightwalk::sim_detail
