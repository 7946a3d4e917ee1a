#include "threads.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <numeric>

namespace knightwalk {

void on_threads(std::uint64_t tasks, const Machine& machine, const Progress& progress,
                const std::function<void(TaskCounter&, const Progress&)>& work) {
  [[maybe_unused]] const auto threads =
      static_cast<int>(std::clamp<std::uint64_t>(tasks, 1, machine.thread_count()));
  TaskCounter counter;
  std::mutex mutex;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  {
    try {
      work(counter, omp_get_thread_num() == 0 ? progress : Progress());
    } catch (...) {  // An exception must not leave an OpenMP region.
      counter.skip_to(tasks);
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  // The calling thread may have been given little of the work.
  if (progress) progress(1);
}

void share_tasks(std::span<const double> seconds, const Machine& machine,
                 const std::function<Worker()>& make_worker, const Progress& progress) {
  std::vector<double> before(seconds.size() + 1);
  std::partial_sum(seconds.begin(), seconds.end(), before.begin() + 1);
  on_threads(seconds.size(), machine, progress, [&](TaskCounter& counter, const Progress& whole) {
    const Worker worker = make_worker();
    std::size_t task = 0;
    Progress part;
    if (whole) {
      part = [&](double done) { whole((before[task] + done * seconds[task]) / before.back()); };
    }
    for (task = counter.take(); task < seconds.size(); task = counter.take()) worker(task, part);
  });
}

}  // namespace knightwalk
