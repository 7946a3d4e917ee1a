/// Solves or simulates a whole grid, handing each case over in the grid's order and keeping none.
///
/// A grid that is past a limit throws std::invalid_argument before the first case.
#pragma once

#include <functional>

#include "knightwalk/exact/cases.hpp"
#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/stats/layout_mean.hpp"

namespace knightwalk {

void solve_grid(const Grid& grid, const ExactOptions& options,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress = {});

void distribution_grid(const Grid& grid, const DistributionOptions& options,
                       const std::function<void(const Distribution&)>& take,
                       const Progress& progress = {});

void lifetime_grid(const Grid& grid, const LifetimeOptions& options,
                   const std::function<void(const LifetimeCase&)>& take,
                   const Progress& progress = {});

}  // namespace knightwalk
