#pragma once

#include "arguments.hpp"
#include "knightwalk/store/coordinator.hpp"

namespace knightwalk::cli {

/// Scripts depend on these numbers.
enum class ExitCode {
  done = 0,
  fail = 1,
  error = 2,
  inconclusive = 3,
  solver_broke = 4,
  interrupted = 130
};

[[nodiscard]] ExitCode run(Arguments arguments, const Crew& crew);

}  // namespace knightwalk::cli
