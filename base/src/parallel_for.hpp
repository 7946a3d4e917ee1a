#pragma once

#include <cstddef>
#include <functional>

namespace knightwalk::base_detail {

/// Calls `visit(first, end)` on ranges that make up 0 to `count`, on up to `threads` threads. No
/// range is cut below `grain`, which should be some tens of microseconds of work. It is for short
/// loops, since nothing can stop it; an exception reaches the caller once all ranges have ended.
void parallel_for(std::size_t count, std::size_t grain, int threads,
                  const std::function<void(std::size_t first, std::size_t end)>& visit);

}  // namespace knightwalk::base_detail
