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
  if (threads == 1 || ranges < 2) return visit(0, count);
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(std::min <int>(threads, ranges))
  for (std::size_t range = 0; range < ranges; ++range) {
    try {
      visit(count * range / ranges, count * (range + 1) / ranges);
    } catch (...) {  // An exception must not leave an OpenMP region.
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace knightwalk
