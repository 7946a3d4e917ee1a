/// Lists of numbers, as in "3,7..9".
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {

/// Both ends are included.
struct Range {
  std::int64_t first;
  std::int64_t last;
};

/// "3" or "7..9". Throws BadInput, with `what` as the subject of the message.
[[nodiscard]] Range parse_range(std::string_view item, std::string_view what, std::int64_t least,
                                std::int64_t most);

/// The nearest number of that many significant digits.
[[nodiscard]] double to_digits(double value, int digits);
/// From `first` up to `last`. Each is rounded to 15 digits, so that three tenths are 0.3.
[[nodiscard]] std::vector<double> times_between(double first, double last, double stride);

/// Throws BadInput if `listed` horizons are too many for one run.
inline void require_listable(std::int64_t listed) {
  if (listed >= 1 && listed <= kMaxListedSteps) return;
  throw BadInput(fmt::format("one run reports 1 to {} step counts or times, not {}; list {}",
                             grouped(kMaxListedSteps), grouped(std::max<std::int64_t>(listed, 0)),
                             listed < 1 ? "at least one" : "fewer"));
}

}  // namespace knightwalk::model_detail
