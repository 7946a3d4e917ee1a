#include "knightwalk/stats/distributions.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/fraction.hpp>
#include <cmath>
#include <numbers>
#include <utility>

#include "knightwalk/base/portable_math.hpp"
#include "stats/src/math_policy.hpp"

namespace knightwalk {
namespace {

constexpr double kExpansionFromShape = 1e5;

/// The first five cumulants of log(G / shape), where G is Gamma(shape): the polygamma functions,
/// by their asymptotic series.
std::array<double, 5> log_gamma_cumulants(double shape) {
  const double r = 1 / shape;
  return {-r / 2 - r * r / 12, r * (1 + r / 2 + r * r / 6), -r * r * (1 + r + r * r / 2),
          r * r * r * (2 + 3 * r), -r * r * r * r * (6 + 12 * r)};
}

/// The odds x / (1 - x) of the quantile, which keep their digits at both ends of [0, 1].
double expanded_odds(double a, double b, double z) {
  // The odds of a beta variable are the ratio of two independent gamma variables.
  const auto above = log_gamma_cumulants(a);
  const auto below = log_gamma_cumulants(b);
  const double variance = above[1] + below[1];
  const double deviation = std::sqrt(variance);
  const double g1 = (above[2] - below[2]) / (variance * deviation);
  const double g2 = (above[3] + below[3]) / (variance * variance);
  const double g3 = (above[4] - below[4]) / (variance * variance * deviation);
  const double zz = z * z;
  const double w = z + g1 * (zz - 1) / 6 + g2 * z * (zz - 3) / 24 -
                   g1 * g1 * z * (2 * zz - 5) / 36 + g3 * (zz * zz - 6 * zz + 3) / 120 -
                   g1 * g2 * (zz * zz - 5 * zz + 2) / 24 +
                   g1 * g1 * g1 * (12 * zz * zz - 53 * zz + 17) / 324;
  return a / b * portable_exp(above[0] - below[0] + deviation * w);
}

double from_odds(double odds) { return odds <= 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds); }

/// The density of the logit over the lower tail, for x up to the mean and y = 1 - x. This is the
/// continued fraction of DiDonato and Morris (1992).
double density_over_tail(double a, double b, double x, double y) {
  struct Terms {
    using result_type = std::pair<double, double>;
    result_type operator()() {
      const double shortfall = a * y - b * x;
      if (++m == 0) return {0, a * (shortfall + 1) / (a + 1)};
      const double rest = m * (b - m) * x / (a + (2 * m - 1));
      return {(a + (m - 1)) * (a + b + (m - 1)) * x * rest / (a + (2 * m - 1)),
              m + rest + (a + m) * (shortfall + 1 + m * (1 + y)) / (a + (2 * m + 1))};
    }
    double a = 0;
    double b = 0;
    double x = 0;
    double y = 0;
    double m = -1;
  } terms{a, b, x, y};
  std::uintmax_t most_terms = 100'000;
  return boost::math::tools::continued_fraction_b(terms, 0x1p-52, most_terms);
}

/// count * log(share / its mean), where the ratio is also 1 + excess / count.
double log_power(double count, double ratio, double excess) {
  return count * (ratio > 0.75 ? portable_log1p(excess / count) : portable_log(ratio));
}

/// The odds below which `mass` lies, by Newton's method. The logarithm of the tail is concave in
/// the logit, so it converges from anywhere.
double solved_odds(double a, double b, double mass) {
  const double z = normal_deviate(mass);
  double odds = std::min(a, b) > 2 + z * z ? expanded_odds(a, b, -z) : a / b;
  const double log_peak = portable_log(a * b / (a + b) / (2 * std::numbers::pi)) / 2 +
                          stirling_rest(a + b) - stirling_rest(a) - stirling_rest(b);
  for (int round = 0; round < 200; ++round) {
    const double x = odds / (1 + odds);
    const double y = 1 / (1 + odds);
    const double shortfall = a * y - b * x;
    const double log_density = log_peak + log_power(a, x * (a + b) / a, -shortfall) +
                               log_power(b, y * (a + b) / b, shortfall);
    double slope = 0;
    if (shortfall >= 0) {
      slope = density_over_tail(a, b, x, y);
    } else {
      const double density = portable_exp(log_density);
      slope = density / (1 - density / density_over_tail(b, a, y, x));
    }
    const double step = (portable_log(mass * slope) - log_density) / slope;
    odds *= portable_exp(std::clamp(step, -20.0, 20.0));
    if (std::abs(step) < 1e-9) break;
  }
  return odds;
}

double kept_to(int bits, double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, bits)), exponent - bits);
}

}  // namespace

double chi_square_below(double x, double degrees_of_freedom) {
  // Boost's gamma function overflows far out in this tail.
  return x < 1e-9 && degrees_of_freedom > 200
             ? 0
             : boost::math::gamma_p(degrees_of_freedom / 2, std::min(x, 1e100) / 2,
                                    stats_detail::PlainDoubles());
}

double chi_square_above(double x, double degrees_of_freedom) {
  return x < 1e-9 ? 1
                  : boost::math::gamma_q(degrees_of_freedom / 2, std::min(x, 1e100) / 2,
                                         stats_detail::PlainDoubles());
}

double chi_square_quantile(double chance, double degrees_of_freedom) {
  return 2 * boost::math::gamma_p_inv(degrees_of_freedom / 2, chance, stats_detail::PlainDoubles());
}

double student_tails(double t, double degrees_of_freedom) {
  return boost::math::ibeta(degrees_of_freedom / 2, 0.5,
                            degrees_of_freedom / (degrees_of_freedom + t * t),
                            stats_detail::PlainDoubles());
}

double normal_tails(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

double chance_of_as_many(std::uint64_t hits, std::uint64_t trials, double expected) {
  // From one above the mean, equal chances have the heaviest tail (Hoeffding, 1956).
  if (static_cast<double>(hits) < expected + 1) return 1;
  return boost::math::ibeta(static_cast<double>(hits), static_cast<double>(trials - hits + 1),
                            expected / static_cast<double>(trials), stats_detail::PlainDoubles());
}

double normal_deviate(double mass) {
  // Boost calls the system's log, so its last bits may differ between machines.
  return kept_to(
      44, std::numbers::sqrt2 * boost::math::erfc_inv(2 * mass, stats_detail::PlainDoubles()));
}

double student_deviate(double mass, std::uint64_t degrees_of_freedom) {
  // The degrees of freedom over t^2 are the odds of a beta variable.
  const auto degrees = static_cast<double>(degrees_of_freedom);
  return std::sqrt(degrees / solved_odds(degrees / 2, 0.5, 2 * mass));
}

double expanded_beta_quantile(double a, double b, double z) {
  return from_odds(expanded_odds(a, b, z));
}

double beta_quantile(double a, double b, Tail tail, double mass) {
  if (std::min(a, b) >= kExpansionFromShape) {
    const double z = normal_deviate(mass);
    return expanded_beta_quantile(a, b, tail == Tail::lower ? -z : z);
  }
  return from_odds(tail == Tail::lower ? solved_odds(a, b, mass) : 1 / solved_odds(b, a, mass));
}

}  // namespace knightwalk
