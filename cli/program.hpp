/// The command line: flags and help over the library's requests, and the process that runs them.
#pragma once

#include <string>

#include "knightwalk/library/request.hpp"

namespace knightwalk::cli {

struct CommandLine {
  Request request;
  /// The help or the version, if the line asks for that and not for a run.
  std::string answer{};
};

/// Throws BadInput for an unknown command or option.
[[nodiscard]] CommandLine read_command_line(int argc, const char* const* argv);

/// Scripts depend on these numbers.
[[nodiscard]] constexpr int exit_code(Status status) {
  return std::array{0, 1, 3, 4}.at(static_cast<std::size_t>(status));
}

/// Runs a command line, prints its results or its error, and returns the exit code.
[[nodiscard]] int run_command_line(int argc, const char* const* argv, const WorkerPool& workers);

/// All that main() does: the same, in a process whose signals and exit are the program's own.
[[nodiscard]] int run_program(int argc, const char* const* argv, const WorkerPool& workers = {});

}  // namespace knightwalk::cli
