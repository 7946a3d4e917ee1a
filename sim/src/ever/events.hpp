/// The limits on walks that take each event up to a time.
#pragma once

#include <string_view>

#include "knightwalk/base/errors.hpp"

namespace knightwalk::sim_detail {

/// Of a typical walk. A rare one, which no pilot shows, may have ten times as many.
inline constexpr double kMostEvents = 1e7;
inline constexpr std::string_view kFewerEvents =
    "ask for a shorter time, or for `method splitting`, which takes no event singly";

[[noreturn]] inline void refuse_events() {
  throw TooExpensive("some walks have too many events to follow until that time", kFewerEvents);
}

}  // namespace knightwalk::sim_detail
