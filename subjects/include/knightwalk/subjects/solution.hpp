/// A source file with a function of whole numbers, or a class Solution that has one, as a solver or
/// a simulator.
///
/// Its build and its runs are confined with bubblewrap. They write only in a temporary folder, have
/// no network, and read only the system, the toolchain and the folder of the source.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "knightwalk/subjects/outside.hpp"

namespace knightwalk {

struct SolutionOptions {
  /// By default knightProbability, knight_probability or KnightProbability; for a simulator also
  /// simulate.
  std::string function{};
  /// Its arguments: placeholders that stand for whole numbers, and whole numbers themselves. If
  /// this is empty, they are those of the line that a program reads.
  std::string ask{};
  double timeout = OutsideOptions().timeout;
  /// Whether it runs with all the rights of this process instead.
  bool unconfined = false;
  /// As for a program. One that is real comes as a double.
  std::vector<Constant> constants{};
};

/// The language goes by the file's extension: Python, C, C++, Java, JavaScript, Go or Rust. It is
/// built in a temporary folder when it is first asked, and that is removed with the last copy of
/// the solver.
///
/// Throws BadInput for bad options, for a file that cannot be read or is in another language, and
/// if the system cannot confine it. Asking it throws SolverError if the function or the compiler is
/// missing, or if it does not compile, and otherwise as for outside_solver().
[[nodiscard]] Solver solution_solver(const std::filesystem::path& path,
                                     const SolutionOptions& options = {});

/// A solver for each file, and for each solution at any depth of each folder. None of them can see
/// another, so one reads the folder of its source only if no other lies there.
[[nodiscard]] std::vector<Solver> solution_solvers(const std::vector<std::filesystem::path>& paths,
                                                   const SolutionOptions& options = {});

/// The same as simulators. Unless `reply` says otherwise, a function returns its survivors or its
/// estimate, and which of them is found as for outside_simulator().
[[nodiscard]] std::vector<Simulator> solution_simulators(
    const std::vector<std::filesystem::path>& paths, const SolutionOptions& options = {},
    std::optional<ReplyKind> reply = {});

}  // namespace knightwalk
