#include "knightwalk/sim/beta_quantile.hpp"

#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "knightwalk/sim/math_policy.hpp"

namespace knightwalk {
namespace {

constexpr double kExpansionFromShape = 1e5;
constexpr double kGammaFromRatio = 1e3;

/// The first five cumulants of log(G / shape), where G is Gamma(shape): the polygamma functions,
/// by their asymptotic series.
std::array<double, 5> log_gamma_cumulants(double shape) {
  const double r = 1 / shape;
  return {-r / 2 - r * r / 12, r * (1 + r / 2 + r * r / 6), -r * r * (1 + r + r * r / 2),
          r * r * r * (2 + 3 * r), -r * r * r * r * (6 + 12 * r)};
}

/// For b far above a, -log(1 - X) is nearly Gamma(a), scaled. The density's next term corrects
/// that to a relative error of order (a / b)^4.
double quantile_by_gamma(double a, double b, Tail tail, double mass) {
  const double g = tail == Tail::lower ? boost::math::gamma_p_inv(a, mass, PlainDoubles())
                                       : boost::math::gamma_q_inv(a, mass, PlainDoubles());
  const double scale = b + (a - 1) / 2;
  const double correction = (a - 1) * (a + 1 + g) / (24 * scale * scale);
  return -std::expm1(-g * (1 + correction) / scale);
}

double quantile_with_small_a(double a, double b, Tail tail, double mass) {
  if (b >= kGammaFromRatio * (a + 30)) return quantile_by_gamma(a, b, tail, mass);
  return tail == Tail::lower ? boost::math::ibeta_inv(a, b, mass, PlainDoubles())
                             : boost::math::ibetac_inv(a, b, mass, PlainDoubles());
}

}  // namespace

double normal_deviate(double mass) {
  return std::numbers::sqrt2 * boost::math::erfc_inv(2 * mass, PlainDoubles());
}

double student_deviate(double mass, std::uint64_t degrees_of_freedom) {
  const boost::math::students_t_distribution<double, PlainDoubles> student(
      static_cast<double>(degrees_of_freedom));
  return std::nextafter(static_cast<float>(-quantile(student, mass)), HUGE_VALF);
}

double expanded_beta_quantile(double a, double b, double z) {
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
  const double shifted_a = a * std::exp(above[0] - below[0] + deviation * w);
  return a <= b ? shifted_a / (shifted_a + b) : 1 - b / (shifted_a + b);
}

double beta_quantile(double a, double b, Tail tail, double mass) {
  if (std::min(a, b) >= kExpansionFromShape) {
    const double z = normal_deviate(mass);
    return expanded_beta_quantile(a, b, tail == Tail::lower ? -z : z);
  }
  // Mirroring costs the digits of a small result, so it is kept for results that lie near 1.
  if (a < kGammaFromRatio * (b + 30)) return quantile_with_small_a(a, b, tail, mass);
  return 1 - quantile_with_small_a(b, a, tail == Tail::lower ? Tail::upper : Tail::lower, mass);
}

}  // namespace knightwalk
