#include "knightwalk/sim/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <vector>

namespace knightwalk {

namespace {

/// Ends the work of the other threads once one has failed.
struct Stopped : std::exception {};

}  // namespace

void on_threads(std::uint64_t tasks, const Machine& machine, const Progress& progress,
                const std::function<void(TaskCounter&, const Progress&)>& work) {
  [[maybe_unused]] const auto threads =
      static_cast<int>(std::clamp<std::uint64_t>(tasks, 1, machine.thread_count()));
  TaskCounter counter;
  std::mutex mutex;
  std::condition_variable one_left;
  int finished = 0;
  std::exception_ptr failure;
  std::atomic<bool> stopping = false;
  double done = 0;

  const Progress watch = [&](double share) { progress(done = share); };
  const Progress heed_the_caller = [&](double /*share*/) {
    if (stopping.load(std::memory_order_relaxed)) throw Stopped();
  };
  // Only the calling thread may report progress, and so only it can learn that the work is to stop.
  const auto wait_for_the_others = [&] {
    const auto all_done = [&] { return finished + 1 == omp_get_num_threads(); };
    for (std::unique_lock lock(mutex);
         !one_left.wait_for(lock, std::chrono::milliseconds(20), all_done);)
      progress(done);
  };
#pragma omp parallel num_threads(threads)
  {
    const bool is_caller = omp_get_thread_num() == 0;
    try {
      const Progress& own = is_caller ? watch : heed_the_caller;
      work(counter, progress ? own : progress);
      if (progress && is_caller) wait_for_the_others();
    } catch (...) {  // An exception must not leave an OpenMP region.
      counter.skip_to(tasks);
      if (!stopping.exchange(true)) failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    ++finished;
    one_left.notify_one();
  }
  if (failure) std::rethrow_exception(failure);
  // The calling thread may have been given little of the work.
  if (progress) progress(1);
}

void run_stepped_tasks(
    std::span<const SteppedTask> tasks, const Machine& machine, const Progress& progress,
    const std::function<void(std::size_t, const Machine&, const Progress&)>& run) {
  double all_seconds = 0;
  for (const SteppedTask& task : tasks) all_seconds += task.seconds;
  Stages stages(progress, all_seconds);
  std::vector<std::size_t> narrow;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const double width = std::min<double>(tasks[task].width(), machine.thread_count());
    if (tasks.size() == 1 || (width >= 2 && 4 * width * tasks[task].seconds > all_seconds)) {
      run(task, machine, stages.next(tasks[task].seconds));
    } else {
      narrow.push_back(task);
    }
  }
  if (narrow.empty()) return;

  // The longest go first, so that the threads end together.
  std::stable_sort(narrow.begin(), narrow.end(), [&](std::size_t a, std::size_t b) {
    return tasks[a].seconds > tasks[b].seconds;
  });
  std::vector<double> before{0};
  for (const std::size_t task : narrow) before.push_back(before.back() + tasks[task].seconds);
  on_threads(narrow.size(), machine, stages.next(before.back()),
             [&](TaskCounter& counter, const Progress& whole) {
               for (std::uint64_t i = counter.take(); i < narrow.size(); i = counter.take()) {
                 const Progress part = [&](double done) {
                   whole(std::lerp(before[i], before[i + 1], done) / before.back());
                 };
                 run(narrow[i], {1, machine.simd}, whole ? part : whole);
               }
             });
}

}  // namespace knightwalk
