/// Logarithms made of IEEE arithmetic alone. The system's differ between machines in their last
/// bit, which is enough to send a sampler down another path. These are good to a few last bits.
#pragma once

#include <cmath>
#include <numbers>

namespace knightwalk {

/// log(1 + x) for x from -0.3 to 0.42, as 2 atanh(s), whose series is short there.
[[nodiscard]] inline double log1p_near_zero(double x) {
  const double s = x / (2 + x);
  double series = 0;
  for (int power = 23; power > 1; power -= 2) series = (series + 1.0 / power) * (s * s);
  return 2 * s + 2 * s * series;
}

/// For finite x above 0.
[[nodiscard]] inline double portable_log(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  const bool low = mantissa < std::numbers::sqrt2 / 2;
  return log1p_near_zero((low ? 2 * mantissa : mantissa) - 1) +
         (low ? exponent - 1 : exponent) * std::numbers::ln2;
}

/// For finite x above -1.
[[nodiscard]] inline double portable_log1p(double x) {
  return std::abs(x) < 0.25 ? log1p_near_zero(x) : portable_log(1 + x);
}

}  // namespace knightwalk
