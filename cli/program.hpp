#pragma once

#include "knightwalk/store/coordinator.hpp"

namespace knightwalk::cli {

/// All that main() does: signals, arguments, messages. Returns the exit code.
[[nodiscard]] int run_program(int argc, const char* const* argv, const WorkerPool& workers = {});

}  // namespace knightwalk::cli
