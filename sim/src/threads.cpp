#include "sim/src/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace knightwalk::sim_detail {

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

}  // namespace knightwalk::sim_detail
