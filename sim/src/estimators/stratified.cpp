// Each move gets its share of a cell's walkers, and only the remainder is left to chance. So the
// error is a few walkers however many there are, and falls as 1/walks.
#include "sim/src/chains/methods.hpp"
#include "sim/src/counts/population.hpp"
#include "sim/src/counts/random_rounding.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {

Estimator stratified_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine&) {
    return as_shares(Population<RandomRounding>(board, moves));
  };
  return {.name = "stratified",
          .noise = &stratified_noise(),
          .stream = SimMethod{10},
          .kernel = kernel,
          .seconds = population_seconds,
          .bytes = population_bytes,
          .goes_by_cells = true,
          .largest_trial_budget = 1'000'000'000'000,
          // At equal walks the error grows as the root of the runs.
          .default_runs = kEvenRuns / 2,
          .on_chains = stratified_on_chains()};
}

}  // namespace knightwalk::sim_detail
