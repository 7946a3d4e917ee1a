#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include "knightwalk/stats/coverage.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "validate/src/audit/statistics.hpp"

namespace knightwalk::validate_detail {

Coverage::Coverage(const RunSample& sample, double usual_confidence) {
  // Intervals are often printed to fewer digits than estimates are.
  ReplyDigits digits;
  for (const RunReply& reply : sample.runs->replies) {
    if (!reply.interval) continue;
    // A simulator that withholds the intervals that it doubts promises a rate among all its runs.
    intervals = sample.runs->replies.size();
    for (const Probability end : {reply.interval->low, reply.interval->high}) {
      if (end > 0.0 && end < 1.0) digits.add({end});
    }
  }
  if (intervals == 0) return;
  const double slack = sample.exact_error + sample.share_of(digits.rounding(sample.exact));
  for (const RunReply& reply : sample.runs->replies) {
    if (reply.interval && (sample.share_of(reply.interval->low) > sample.truth() + slack ||
                           sample.share_of(reply.interval->high) < sample.truth() - slack))
      ++missed;
    if (reply.interval && slack > std::sqrt(sample.variance) / 2 && sample.variance > 0) ++blurred;
  }

  // Wilson's interval is in honest use, though it misses somewhat more often than it promises, and
  // much more where few walks survive.
  const double confidence = sample.runs->confidence.value_or(usual_confidence);
  double allowed = 1.2 * (1 - confidence);
  const double p = std::min(sample.exact.to_double(), 1.0);
  if (sample.walks() * p * (1 - p) < 200)
    allowed = std::max(
        allowed, 1 - exact_coverage(sample.runs->walks, p, confidence, IntervalMethod::wilson));
  promised_misses = (1 - confidence) * static_cast<double>(intervals);
  allowed_misses = std::min(allowed, 1.0) * static_cast<double>(intervals);
}

void Coverage::operator+=(const Coverage& other) {
  intervals += other.intervals;
  missed += other.missed;
  blurred += other.blurred;
  promised_misses += other.promised_misses;
  allowed_misses += other.allowed_misses;
}

double Coverage::p_value() const { return chance_of_as_many(missed, intervals, allowed_misses); }

bool Coverage::has_power(double alpha) const {
  const auto all = static_cast<double>(intervals);
  return 2 * blurred <= intervals &&
         chance_of_as_many(
             static_cast<std::uint64_t>(std::max(all / 2, (all + allowed_misses) / 2)), intervals,
             allowed_misses) <= alpha;
}

std::string Coverage::finding() const {
  return fmt::format("{} of {} miss, where they promise {:.3g}%", grouped(missed),
                     counted(intervals, "interval"),
                     100 * promised_misses / static_cast<double>(intervals));
}

}  // namespace knightwalk::validate_detail
