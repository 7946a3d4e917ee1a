#include "knightwalk/stats/distributions.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "stats/src/math_policy.hpp"

namespace knightwalk {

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

}  // namespace knightwalk
