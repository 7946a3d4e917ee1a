#include "base/src/parallel_for.hpp"

#include <algorithm>
#include <exception>

namespace knightwalk::base_detail {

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

}  // namespace knightwalk::base_detail
