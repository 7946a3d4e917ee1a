// Rosenbluth and Rosenbluth (1955): a walk picks among the moves that stay on the board, and its
// weight is multiplied by their share.
#include "sim/src/chains/methods.hpp"
#include "sim/src/estimators/table.hpp"
#include "sim/src/weighted/weighted_walks.hpp"

namespace knightwalk::sim_detail {

Estimator rosenbluth_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine&) -> Kernel {
    return WeightedWalks(board, moves, WeightedWalks::Steering::legal_moves);
  };
  const auto seconds = [](const RunSize& size) {
    return weighted_walk_seconds(size) + Window::places_for(*size.problem) * 4e-9 / kEvenRuns;
  };
  return {.name = "rosenbluth",
          .noise = &unguided_noise(),
          .stream = SimMethod{7},
          .kernel = kernel,
          .seconds = seconds,
          .bytes = [](const RunSize& size) { return 9 * Window::places_for(*size.problem); },
          .default_runs = kEvenRuns,
          .weighs_walks = true,
          .on_chains = rosenbluth_on_chains()};
}

}  // namespace knightwalk::sim_detail
