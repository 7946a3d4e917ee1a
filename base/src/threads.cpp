#include "knightwalk/base/threads.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <exception>

namespace knightwalk {
namespace {

void add_processors_of(int place, std::vector<int>& processors) {
  const std::size_t before = processors.size();
  processors.resize(before + omp_get_place_num_procs(place));
  omp_get_place_proc_ids(place, processors.data() + before);
}

void run_on([[maybe_unused]] const std::vector<int>& processors) {
#ifdef __linux__  // POSIX has no call for this.
  cpu_set_t set{};
  for (const int processor : processors) CPU_SET(processor, &set);
  if (!processors.empty()) sched_setaffinity(0, sizeof set, &set);
#endif
}

}  // namespace

Unpinned::Unpinned() {
  const int own_place = omp_get_place_num();
  if (own_place < 0) return;
  add_processors_of(own_place, own_);
  std::vector<int> all;
  for (int place = 0; place < omp_get_num_places(); ++place) add_processors_of(place, all);
  run_on(all);
}

Unpinned::~Unpinned() { run_on(own_); }

void parallel_for(std::size_t count, std::size_t grain, int threads,
                  const std::function<void(std::size_t, std::size_t)>& visit) {
  // Ranges differ in work, so there are several for each thread.
  const std::size_t ranges = std::min(count / grain, std::size_t{16} * threads);
  thread_local double alone_until = 0;
  if (threads == 1 || ranges < 2 || omp_get_wtime() < alone_until) return visit(0, count);
  const double begun = omp_get_wtime();
  double own_seconds = 0;
  double own_ranges = 0;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(std::min <int>(threads, ranges))
  for (std::size_t range = 0; range < ranges; ++range) {
    try {
      visit(count * range / ranges, count * (range + 1) / ranges);
    } catch (...) {  // An exception must not leave an OpenMP region.
#pragma omp critical
      failure = std::current_exception();
    }
    if (omp_get_thread_num() != 0) continue;
    own_seconds = omp_get_wtime() - begun;
    ++own_ranges;
  }
  // On a busy machine, each loop would wait milliseconds for a thread that has lost its core.
  const double now = omp_get_wtime();
  const double lost =
      now - begun - own_seconds * static_cast<double>(ranges) / std::max(own_ranges, 1.0);
  if (lost > 1e-3) alone_until = now + std::min(0.2, 30 * lost);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace knightwalk
