/// Time, on which no repeatable result may depend.
#pragma once

#include <chrono>

namespace knightwalk {

/// Wall-clock time since its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The CPU time of the calling thread so far, which stands still while others have its core.
[[nodiscard]] double thread_cpu_seconds();
/// The CPU time of all threads, and of the programs that this one has waited for.
[[nodiscard]] double process_cpu_seconds();

}  // namespace knightwalk
