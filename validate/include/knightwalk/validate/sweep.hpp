/// Solves or simulates a whole grid, handing each case over in the grid's order and keeping none.
///
/// A grid that is past a limit throws std::invalid_argument before the first case.
#pragma once

#include <functional>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/sim/interval.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/validate/grid.hpp"

namespace knightwalk {

struct SolvedCase {
  Problem problem;
  ExactMethod method = ExactMethod::table;
  Probability probability;
};

void solve_grid(const Grid& grid, ExactMethod method,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress = {});

struct IntervalOptions {
  IntervalMethod method = IntervalMethod::clopper_pearson;
  double confidence = 0.95;
};

struct SimulatedCase {
  Problem problem;
  SimMethod method = SimMethod::walkers;
  Tally tally;
  Interval interval;
  /// As asked for, except that Clopper-Pearson stands in where Wald's interval has no width.
  IntervalOptions interval_options;
};

void simulate_grid(const Grid& grid, const SimOptions& options, IntervalOptions intervals,
                   const std::function<void(const SimulatedCase&)>& take,
                   const Progress& progress = {});

}  // namespace knightwalk
