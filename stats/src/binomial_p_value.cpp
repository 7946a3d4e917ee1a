#include "knightwalk/stats/binomial_p_value.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/log1p.hpp>
#include <cmath>
#include <numbers>

#include "knightwalk/stats/distributions.hpp"
#include "stats/src/math_policy.hpp"

namespace knightwalk {

namespace {

constexpr double kSaddlepointFromVariance = 1e5;
constexpr double kGammaFromTrials = 1e9;

/// One outcome's part of the deviance: count * log(count / mean) - (count - mean).
double deviance(double mean, double excess) {
  const double t = excess / mean;
  if (t <= -1) return mean;
  return mean * (boost::math::log1pmx(t, stats_detail::PlainDoubles()) + t * std::log1p(t));
}

/// Lugannani and Rice's approximation, with a continuity correction.
double saddlepoint_tail(double hits, double trials, double p, Tail tail) {
  const double outwards = tail == Tail::upper ? 1 : -1;
  const double x = hits - outwards / 2;
  const double hit_mean = trials * p;
  const double miss_mean = trials - hit_mean;
  const double excess = x - hit_mean;
  const double w = std::copysign(
      std::sqrt(2 * (deviance(hit_mean, excess) + deviance(miss_mean, -excess))), excess);
  const double normal_tail = std::erfc(outwards * w / std::numbers::sqrt2) / 2;
  if (normal_tail == 0) return 0;

  const double tilt = std::log1p(excess / hit_mean) - std::log1p(-excess / miss_mean);
  const double u = 2 * std::sinh(tilt / 2) * std::sqrt(x * (trials - x) / trials);
  // At the mean 1/u - 1/w is 0/0, and its limit is the skewness over -6.
  const double correction =
      std::abs(w) < 1e-2 ? (2 * p - 1) / (6 * std::sqrt(hit_mean * (1 - p))) : 1 / u - 1 / w;
  const double density = std::exp(-w * w / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return normal_tail + outwards * density * correction;
}

/// The chance of `hits` or more (upper), or `hits` or fewer (lower), for p up to 1/2.
double tail_mass(double hits, double misses, double p, Tail tail) {
  if ((tail == Tail::upper ? hits : misses) == 0) return 1;
  const double trials = hits + misses;
  if (trials * p * (1 - p) >= kSaddlepointFromVariance)
    return saddlepoint_tail(hits, trials, p, tail);
  // By Chernoff's bound such a tail is below kSmallestPValue, and there Boost's terms overflow.
  const double mean = trials * p;
  if (hits > mean && hits * (std::log(hits) - std::log(mean) - 1) + mean > 700) {
    return tail == Tail::upper ? 0 : 1;
  }

  const double a = tail == Tail::upper ? hits : hits + 1;
  const double b = tail == Tail::upper ? misses + 1 : misses;
  if (trials < kGammaFromTrials) {
    return tail == Tail::upper ? boost::math::ibeta(a, b, p, stats_detail::PlainDoubles())
                               : boost::math::ibetac(a, b, p, stats_detail::PlainDoubles());
  }
  const double scaled = -std::log1p(-p) * (b + (a - 1) / 2);
  return tail == Tail::upper ? boost::math::gamma_p(a, scaled, stats_detail::PlainDoubles())
                             : boost::math::gamma_q(a, scaled, stats_detail::PlainDoubles());
}

/// The chance of as many survivors or more (upper), or as many or fewer (lower).
double survivor_tail(Tally tally, double p, Tail tail) {
  const auto survived = static_cast<double>(tally.survivors);
  const auto lost = static_cast<double>(tally.walks - tally.survivors);
  if (p <= 0.5) return tail_mass(survived, lost, p, tail);
  return tail_mass(lost, survived, 1 - p, tail == Tail::upper ? Tail::lower : Tail::upper);
}

}  // namespace

double binomial_mass(std::uint64_t walks, std::uint64_t fewest, std::uint64_t most, double p) {
  if (p <= 0 || p >= 1) return (p <= 0 ? fewest == 0 : most == walks) ? 1 : 0;
  const double below = fewest > 0 ? survivor_tail({walks, fewest - 1}, p, Tail::lower) : 0;
  const double above = most < walks ? survivor_tail({walks, most + 1}, p, Tail::upper) : 0;
  return std::clamp(1 - below - above, 0.0, 1.0);
}

double binomial_p_value(Tally tally, Probability low, Probability high) {
  if (tally.survivors > 0 && high.is_zero()) return 0;
  if (tally.survivors < tally.walks && low >= 1.0) return 0;
  // The tail that holds the mean also holds the median, so only the other can be below a half.
  const auto walks = static_cast<double>(tally.walks);
  const auto survived = static_cast<double>(tally.survivors);
  const auto lost = static_cast<double>(tally.walks - tally.survivors);
  const auto excess = [&](double p) {
    return p <= 0.5 ? survived - walks * p : walks * (1 - p) - lost;
  };
  double tail = 1;
  if (excess(high.to_double()) > 0) {
    tail = survivor_tail(tally, high.to_double(), Tail::upper);
  } else if (excess(low.to_double()) < 0) {
    tail = survivor_tail(tally, low.to_double(), Tail::lower);
  }
  return std::clamp(2 * tail, kSmallestPValue, 1.0);
}

}  // namespace knightwalk
