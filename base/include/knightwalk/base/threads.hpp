/// OpenMP's threads, for the modules that do not include its header.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace knightwalk {

/// Calls `visit(first, end)` on ranges that make up 0 to `count`, on up to `threads` threads. No
/// range is cut below `grain`, which should be some tens of microseconds of work. It is for short
/// loops, since nothing can stop it; an exception reaches the caller once all ranges have ended.
void parallel_for(std::size_t count, std::size_t grain, int threads,
                  const std::function<void(std::size_t first, std::size_t end)>& visit);

/// With OMP_PROC_BIND or OMP_PLACES, OpenMP pins each thread to a core, and a process that it
/// starts would inherit that. While this object lives, the calling thread may run on all of
/// OpenMP's places.
class Unpinned {
 public:
  Unpinned();
  Unpinned(const Unpinned&) = delete;
  Unpinned(Unpinned&&) = delete;
  Unpinned& operator=(const Unpinned&) = delete;
  Unpinned& operator=(Unpinned&&) = delete;
  ~Unpinned();

 private:
  /// The processors to go back to; empty if the thread was not pinned.
  std::vector<int> own_;
};

}  // namespace knightwalk
