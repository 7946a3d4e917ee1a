#pragma once

#include "knightwalk/store/coordinator.hpp"

namespace knightwalk::cli {

/// Runs a command line, prints its results or its error, and returns the exit code.
[[nodiscard]] int run_command_line(int argc, const char* const* argv, const WorkerPool& workers);

/// All that main() does: the same, in a process whose signals and exit are the program's own.
[[nodiscard]] int run_program(int argc, const char* const* argv, const WorkerPool& workers = {});

}  // namespace knightwalk::cli
