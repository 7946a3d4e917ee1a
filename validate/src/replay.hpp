#pragma once

#include <string>

#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// The command that repeats one test of a grid. It pins the walks and the test's share of alpha,
/// because both depend on the grid.
[[nodiscard]] std::string replay_command(const Failure& failure, const Grid& grid,
                                         const Solver& solver, const ValidateOptions& options,
                                         double test_alpha);

}  // namespace knightwalk
