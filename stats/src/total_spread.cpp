#include "knightwalk/stats/total_spread.hpp"

#include <algorithm>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"

namespace knightwalk {

namespace {

/// `within(range, risk)` is the reach of totals that lie in a finite range.
Probability least_reach(const TotalSpread& spread, double walks, double chance,
                        const auto& within) {
  if (!spread.variance.is_finite()) return HUGE_VAL;
  const Probability by_width = spread.width.is_finite() ? within(spread.width, chance) : HUGE_VAL;
  if (!spread.tail.is_finite()) return by_width;
  // Half of the chance is that some walk passes the range. Clipping to it moves the mean by far
  // less than one walk could.
  const Probability range = spread.tail * std::ceil(portable_log(2 * walks) - portable_log(chance));
  return std::min(by_width, within(range, chance / 2) + range * (chance / walks));
}

}  // namespace

Probability TotalSpread::reach(double walks, double chance) const {
  return least_reach(*this, walks, chance, [&](Probability range, double risk) {
    const double share = (portable_log(2) - portable_log(risk)) / walks;
    const Probability linear = range * (share / 3);
    return linear + square_root(linear * linear + variance * (2 * share));
  });
}

Probability TotalSpread::reach_by_sample(double walks, double chance) const {
  return least_reach(*this, walks, chance, [&](Probability range, double risk) {
    const double share = (portable_log(4) - portable_log(risk)) / std::max(walks - 1, 1.0);
    return range * (7 * share / 3) + square_root(variance * (2 * share));
  });
}

double TotalSpread::p_value(double walks, Probability error) const {
  if (error.is_zero() || !(reach(walks, 1) <= error)) return 1;
  double low = std::log(kSmallestPValue);
  double high = 0;
  if (reach(walks, kSmallestPValue) <= error) return kSmallestPValue;
  while (high - low > 1e-5) {
    const double middle = (low + high) / 2;
    (reach(walks, std::exp(middle)) <= error ? high : low) = middle;
  }
  return std::exp(high);
}

}  // namespace knightwalk
