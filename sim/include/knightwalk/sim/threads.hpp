/// Threads for long work, which reports its progress and can be stopped.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"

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

/// Work on one model, which can share each of its steps among threads.
struct SteppedTask {
  /// On one core.
  double seconds = 0;
  std::int64_t steps = 0;

  /// How many threads a step can keep busy.
  [[nodiscard]] double width() const { return seconds / static_cast<double>(steps + 1) / 5e-5; }
};

/// Calls `run(task, machine, progress)` for each. A task that is a large part of the work gets the
/// whole machine; the others run side by side, with a thread each.
void run_stepped_tasks(
    std::span<const SteppedTask> tasks, const Machine& machine, const Progress& progress,
    const std::function<void(std::size_t, const Machine&, const Progress&)>& run);

}  // namespace knightwalk
