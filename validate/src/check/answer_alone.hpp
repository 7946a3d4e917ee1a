#pragma once

#include <optional>

#include "knightwalk/stats/tolerance.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::validate_detail {

/// Asks a case that has failed again, in a run of its own. Nothing if the solver gives no answer
/// then.
///
/// Throws SolverError if a program prints more numbers than it is asked cases, and one for this
/// case is `accepted`. The failure may then only be a line that was taken for the wrong case.
[[nodiscard]] std::optional<Probability> answer_alone(const Solver& solver, const Case& problem,
                                                      Band accepted);

}  // namespace knightwalk::validate_detail
