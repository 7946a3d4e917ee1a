/// What can be said of a chain or a lattice, without working out any transition.
#pragma once

#include <algorithm>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::model_detail {

/// Upper bounds, for estimates of cost and of rounding.
struct ChainSize {
  ChainSize(const Board& board, const Moves& moves) : states(static_cast<double>(board.cells())) {
    if (const Chain* const chain = board.chain()) {
      longest_row = static_cast<double>(chain->matrix().longest_row) + 1;
      transitions = static_cast<double>(chain->transitions());
      least_chance = chain->matrix().least_chance;
      return;
    }
    longest_row = static_cast<double>(moves.list().size()) + 1;
    transitions = states * longest_row;
    bytes_to_build = 48 * transitions;
    for (const Move& move : moves.list())
      least_chance =
          std::min(least_chance, move.weight / static_cast<double>(moves.total_weight()));
    const Lattice& lattice = board.lattice();
    if (lattice.hazards) least_chance *= lattice.hazards->least_chance();
    if (lattice.traps && lattice.traps->chance < 1)
      least_chance *= std::min(lattice.traps->chance, 1 - lattice.traps->chance);
  }

  /// Splitting and mesh draw a transition that is rarer than this as often as this, and weigh it
  /// down to match. Their variance, which the exact solver bounds, depends on it.
  [[nodiscard]] double least_drawn_chance() const { return 1e-3 / longest_row; }

  double states;
  double transitions = 0;
  /// A leak counts as a transition.
  double longest_row = 0;
  double least_chance = 1;
  /// For writing a lattice out as a chain.
  double bytes_to_build = 0;
};

/// A lattice's states are its cells in reading order. The start must not be the uniform one.
[[nodiscard]] inline State state_of(const Board& board, Start start) {
  return static_cast<State>(board.index_of(start.cell()));
}

}  // namespace knightwalk::model_detail
