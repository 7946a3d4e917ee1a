#pragma once

#include <vector>

namespace knightwalk::base_detail {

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

}  // namespace knightwalk::base_detail
