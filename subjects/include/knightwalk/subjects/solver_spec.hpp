/// What kind of solver is on trial. Logic goes by this, and never by how an option is spelled.
#pragma once

#include <string>
#include <variant>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/subjects/bug.hpp"

namespace knightwalk {

/// A function of the user's, of which nothing more is known.
struct FunctionSpec {};

struct ProgramSpec {
  /// For a shell.
  std::string command;
  /// The template of the line that it reads.
  std::string ask;
  bool count_first = false;
};

/// A source file, for which knightwalk supplies the program.
struct SolutionSpec {
  std::string path;
};

struct AnswerFileSpec {
  std::string path;
};

/// An ExactMethod is built in, and a Bug planted.
using SolverSpec =
    std::variant<FunctionSpec, ExactMethod, Bug, ProgramSpec, AnswerFileSpec, SolutionSpec>;

}  // namespace knightwalk
