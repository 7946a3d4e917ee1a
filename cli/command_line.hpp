/// Spells the library's commands and options as a command line, for reading and in the help.
#pragma once

#include <string>

#include "knightwalk/library/request.hpp"

namespace knightwalk::cli {

/// Scripts depend on these numbers.
enum class ExitCode : std::uint8_t {
  done = 0,
  fail = 1,
  error = 2,
  inconclusive = 3,
  solver_broke = 4,
  interrupted = 130
};

[[nodiscard]] ExitCode code_of(Status status);

struct CommandLine {
  Request request;
  /// The help or the version, if the line asks for that and not for a run.
  std::string answer{};
};

/// Throws BadInput for an unknown command or option.
[[nodiscard]] CommandLine read_command_line(int argc, const char* const* argv);

}  // namespace knightwalk::cli
