#include "knightwalk/stats/interval.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/stats/distributions.hpp"

namespace knightwalk {

namespace {

/// Survivors and losses are converted apart, since their sum may not fit a double's 53 bits.
struct Counts {
  double survived;
  double lost;
};

Interval wald(Counts counts, double z) {
  const double walks = counts.survived + counts.lost;
  const double centre = counts.survived / walks;
  const double half_width = z * std::sqrt(counts.survived * counts.lost / walks) / walks;
  return {centre - half_width, centre + half_width};
}

Interval wilson(Counts counts, double z) {
  const double walks = counts.survived + counts.lost;
  const double root = z * std::sqrt(counts.survived * counts.lost / walks + z * z / 4);
  const double sum = counts.survived + z * z / 2 + root;
  // The low end comes from the product of the two, which avoids cancellation.
  return {counts.survived * counts.survived / (walks * sum), sum / (walks + z * z)};
}

/// Clopper-Pearson's ends count one more loss or survivor; Jeffreys' count half of each.
Interval from_beta(Counts counts, double tail, double against, double towards) {
  Interval ends;
  if (counts.survived > 0) {
    ends.low = beta_quantile(counts.survived + towards, counts.lost + against, Tail::lower, tail);
  }
  if (counts.lost > 0) {
    ends.high = beta_quantile(counts.survived + against, counts.lost + towards, Tail::upper, tail);
  }
  return ends;
}

Interval unclipped(Counts counts, double tail, IntervalMethod method) {
  const double z = normal_deviate(tail);
  switch (method) {
    case IntervalMethod::clopper_pearson:
      return from_beta(counts, tail, 1, 0);
    case IntervalMethod::jeffreys:
      return from_beta(counts, tail, 0.5, 0.5);
    case IntervalMethod::wilson:
      return wilson(counts, z);
    case IntervalMethod::agresti_coull:
      return wald({counts.survived + z * z / 2, counts.lost + z * z / 2}, z);
    case IntervalMethod::wald:
      return wald(counts, z);
  }
  throw std::logic_error("unknown interval method");
}

}  // namespace

void require_confidence(double confidence) {
  if (confidence >= 1e-6 && confidence <= 1 - 1e-12) return;
  throw BadInput(
      fmt::format("the confidence must lie from 1e-6 to 1 - 1e-12, not {}; write it as 0.95 or 95%",
                  confidence));
}

Interval confidence_interval(Tally tally, double confidence, IntervalMethod method) {
  require_confidence(confidence);
  return interval_with_tails(tally, (1 - confidence) / 2, method);
}

Interval interval_with_tails(Tally tally, double tail, IntervalMethod method) {
  if (tally.survivors > tally.walks) {
    throw BadInput(fmt::format("{} walks cannot have {} survivors", tally.walks, tally.survivors));
  }
  if (tally.walks == 0) return {};
  const Counts counts{static_cast<double>(tally.survivors),
                      static_cast<double>(tally.walks - tally.survivors)};
  Interval ends = unclipped(counts, tail, method);
  ends.low = counts.survived == 0 ? 0 : std::clamp(ends.low, 0.0, 1.0);
  ends.high = counts.lost == 0 ? 1 : std::clamp(ends.high, 0.0, 1.0);

  // Next to 1, both ends may round to one double, which would claim certainty.
  const bool has_no_width = method == IntervalMethod::wald && counts.survived * counts.lost == 0;
  if (ends.low >= ends.high && !has_no_width) {
    ends = {std::nextafter(ends.high, 0.0), std::nextafter(ends.low, 1.0)};
  }
  return ends;
}

}  // namespace knightwalk
