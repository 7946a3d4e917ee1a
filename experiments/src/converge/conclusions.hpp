#pragma once

#include "knightwalk/experiments/converge.hpp"

namespace knightwalk {

/// Fills in all that follows from theory and from the measured budgets. `rounding` bounds the
/// relative error of the exact value; `unevenness` is needed only for splitting.
void conclude(Convergence& found, const ConvergeOptions& options, double rounding,
              double unevenness);

}  // namespace knightwalk
