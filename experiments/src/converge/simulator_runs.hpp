/// A user's simulator in a convergence experiment.
#pragma once

#include <vector>

#include "knightwalk/experiments/converge.hpp"

namespace knightwalk::experiments_detail {

/// Throws BadInput unless the simulator of the options can be asked this grid at each of its
/// budgets.
void admit_simulator(const Grid& grid, const ConvergeOptions& options);

/// Throws SolverError if it breaks, or gives a reply that no simulator could rightly give.
[[nodiscard]] Convergence converge_simulator(const ExactValue& truth,
                                             const ConvergeOptions& options,
                                             const Progress& progress);

}  // namespace knightwalk::experiments_detail
