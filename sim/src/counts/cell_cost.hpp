/// The cost of the methods that keep a count or a weight for each occupied cell.
#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

/// How far a run spreads.
struct CellSpread {
  /// The steps that it lasts.
  double steps;
  /// How many standard deviations its outermost walkers stray.
  double deviations;
  double most_cells;
};

/// Of sharing one cell's walkers among the moves, for each move. `even_draw` is the time of one
/// binomial draw at a chance of 1/2.
[[nodiscard]] double seconds_per_move(const Moves& moves, double even_draw);
[[nodiscard]] double seconds_by_cells(const Problem& problem, CellSpread spread, double even_draw);
[[nodiscard]] double bytes_by_cells(const Problem& problem, CellSpread spread);

/// Of a run whose lost walkers are not replaced.
[[nodiscard]] double population_seconds(const RunSize& size);
[[nodiscard]] double population_bytes(const RunSize& size);

}  // namespace knightwalk::sim_detail
