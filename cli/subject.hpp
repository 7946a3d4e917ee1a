/// What validate and check put on trial, and on which cases.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

struct Subject {
  Cases cases;
  Solver solver;
  /// For a folder of solutions, or several, all of them. The solver is then the first.
  std::vector<Solver> solutions{};
};

/// The two commands spell these two options differently.
[[nodiscard]] OptionGroup solver_options(const Option& exact_method, const Option& tolerance);

/// Throws BadInput for options that contradict each other, or a bad answers file.
[[nodiscard]] Subject subject_from(const Arguments& arguments,
                                   const std::optional<std::string>& exact_method);

}  // namespace knightwalk::cli
