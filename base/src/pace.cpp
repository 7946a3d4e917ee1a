#include "knightwalk/base/pace.hpp"

#include <algorithm>
#include <iterator>

namespace knightwalk {

void Pace::record(double seconds, double done) {
  if (!(done > latest_.done)) return;
  latest_ = {seconds, done};
  if (seconds > 1.02 * samples_.back().seconds) samples_.push_back(latest_);
}

std::optional<double> Pace::seconds_left(double seconds) const {
  const auto last_by = [&](double time) {
    return std::prev(std::ranges::upper_bound(samples_, time, {}, &Sample::seconds));
  };
  const auto rate_of = [](Sample from, Sample to) {
    return (to.done - from.done) / (to.seconds - from.seconds);
  };
  const auto middle = last_by(0.75 * latest_.seconds);
  if (middle == samples_.begin()) return std::nullopt;
  const auto first = std::min(last_by(0.5 * latest_.seconds), std::prev(middle));
  const double earlier = rate_of(*first, *middle);
  const double later = rate_of(*middle, latest_);
  constexpr double kMostChange = 1.5;
  if (std::max(earlier, later) > kMostChange * std::min(earlier, later)) return std::nullopt;

  // A share that grows in large steps is not overdue between them.
  const double usual_wait =
      (samples_.back().seconds - first->seconds) / static_cast<double>(samples_.end() - first - 1);
  const double waited = seconds - latest_.seconds;
  const double left = (1 - latest_.done) / rate_of(*first, latest_) - waited;
  if (waited > 0.5 + 2 * usual_wait || left < 0) return std::nullopt;
  return left;
}

}  // namespace knightwalk
