#include "knightwalk/stats/total_spread.hpp"

#include <algorithm>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"

namespace knightwalk {

Probability TotalSpread::reach(double walks, double chance) const {
  const auto within = [&](Probability range, double risk) -> Probability {
    if (!range.is_finite() || !variance.is_finite()) return HUGE_VAL;
    const double share = (portable_log(2) - portable_log(risk)) / walks;
    const Probability linear = range * (share / 3);
    return linear + square_root(linear * linear + variance * (2 * share));
  };
  if (!tail.is_finite()) return within(width, chance);
  // Half of the chance is that some walk passes the range. Clipping to it moves the mean by far
  // less than one walk could.
  const Probability range = tail * std::ceil(portable_log(2 * walks) - portable_log(chance));
  return std::min(within(width, chance), within(range, chance / 2) + range * (chance / walks));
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
