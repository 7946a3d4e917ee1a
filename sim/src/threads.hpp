#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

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

using Worker = std::function<void(std::size_t task, const Progress&)>;

/// Does a task for each estimate of `seconds`. Each thread makes a worker of its own.
void share_tasks(std::span<const double> seconds, const Machine& machine,
                 const std::function<Worker()>& make_worker, const Progress& progress);

}  // namespace knightwalk
