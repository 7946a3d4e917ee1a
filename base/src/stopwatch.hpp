/// Wall-clock time, on which no repeatable result may depend.
#pragma once

#include <chrono>

namespace knightwalk::base_detail {

/// Counts from its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace knightwalk::base_detail
