/// A source file with a function of (n, k, row, col), or a class Solution that has one, as a
/// solver.
///
/// Its code runs with the rights of this process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "knightwalk/subjects/outside.hpp"

namespace knightwalk {

struct SolutionOptions {
  /// By default knightProbability, knight_probability or KnightProbability.
  std::string function{};
  /// The order of its four arguments.
  std::string ask = OutsideOptions().ask;
  double timeout = OutsideOptions().timeout;
};

/// The language goes by the file's extension: Python, C, C++, Java, JavaScript, Go or Rust. It is
/// built in a temporary folder when it is first asked, and that is removed with the last copy of
/// the solver.
///
/// Throws BadInput for bad options, or a file that cannot be read or is in another language. Asking
/// it throws SolverError if the function or the compiler is missing, or if it does not compile, and
/// otherwise as for outside_solver().
[[nodiscard]] Solver solution_solver(const std::filesystem::path& path,
                                     const SolutionOptions& options = {});

struct SolutionFiles {
  std::vector<std::filesystem::path> solutions;
  /// Those in no language that is known here.
  std::vector<std::filesystem::path> others;
};

/// Of a folder, at any depth. Throws BadInput if it has no solution.
[[nodiscard]] SolutionFiles solutions_in(const std::filesystem::path& folder);

}  // namespace knightwalk
