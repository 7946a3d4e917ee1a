/// Solves or simulates a whole grid, handing each case over in the grid's order and keeping none.
///
/// A grid that is past a limit throws std::invalid_argument before the first case.
#pragma once

#include <functional>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/validate/grid.hpp"

namespace knightwalk {

struct SolvedCase {
  Problem problem;
  ExactMethod method = ExactMethod::table;
  Probability probability;
};

void solve_grid(const Grid& grid, ExactMethod method,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress = {});

struct SimulatedCase {
  Problem problem;
  Estimate estimate;
};

void simulate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const SimulatedCase&)>& take,
                   const Progress& progress = {});

}  // namespace knightwalk
