#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"

namespace knightwalk::sim_detail {

/// Hands out the numbers of tasks, each once.
class alignas(64) TaskCounter {
 public:
  /// At or past the number of tasks when there is none left.
  std::uint64_t take() { return next_++; }
  void skip_to(std::uint64_t task) { next_ = task; }

 private:
  std::atomic<std::uint64_t> next_ = 0;
};

/// Calls `work` once on each thread, of which only the caller's reports the progress. If one
/// throws, the others stop at their next task or call of their Progress, and the exception reaches
/// the caller.
void on_threads(std::uint64_t tasks, const Machine& machine, const Progress& progress,
                const std::function<void(TaskCounter&, const Progress&)>& work);

}  // namespace knightwalk::sim_detail
