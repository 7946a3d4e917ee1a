#include "base/src/unpinned.hpp"

#include <omp.h>
#include <sched.h>

namespace knightwalk::base_detail {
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

}  // namespace knightwalk::base_detail
