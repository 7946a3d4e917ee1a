#pragma once

#include "knightwalk/validate/check.hpp"

namespace knightwalk::validate_detail {

/// A time-out that also says how far the solver was right, and which steps it can manage. That is
/// measured by asking it ever more steps on the largest board.
[[nodiscard]] SolverError with_reach(const SolverError& time_out, const Cases& cases,
                                     const Solver& solver, const CheckVerdict& so_far);

}  // namespace knightwalk::validate_detail
