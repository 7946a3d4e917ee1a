// A count for each cell, split by binomial draws: the distribution of walkers, at any number of
// walks.
#include "sim/src/counts/population.hpp"

#include "sim/src/chains/methods.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {

Estimator population_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine&) -> Kernel {
    return Population<Binomial>(board, moves);
  };
  return {.name = "population",
          .noise = &binomial_noise(),
          .stream = SimMethod::population,
          .kernel = kernel,
          .seconds = population_seconds,
          .bytes = population_bytes,
          .goes_by_cells = true,
          .largest_trial_budget = kMaxWalks,
          .on_chains = population_on_chains()};
}

}  // namespace knightwalk::sim_detail
