#pragma once

#include <vector>

#include "arguments.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::cli {

/// What validate and check put on trial, and on which cases.
struct Subject {
  Cases cases;
  /// Several only where check is given none, and tries every built-in method.
  std::vector<Solver> solvers;
};

/// Throws std::invalid_argument for options that contradict each other, or a bad answers file.
[[nodiscard]] Subject subject_from(const Arguments& arguments);

}  // namespace knightwalk::cli
