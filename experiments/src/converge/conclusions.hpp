#pragma once

#include "knightwalk/experiments/converge.hpp"

namespace knightwalk::experiments_detail {

/// Fills in all that follows from theory and from the measured budgets.
void conclude(Convergence& found, const Estimator& estimator, const ExactValue& truth,
              const ConvergeOptions& options);

}  // namespace knightwalk::experiments_detail
