/// Functions made of IEEE arithmetic alone, good to a few last bits. The system's differ between
/// machines in the last, which changes an interval's digits, and can send a sampler another way.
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

/// For x from -700 to 700.
[[nodiscard]] inline double portable_exp(double x) {
  const double halvings = std::round(x * std::numbers::log2e);
  // The first part of log(2) is short, so that its product is exact.
  // NOLINTNEXTLINE(*-use-std-numbers)
  const double rest = x - halvings * 0x1.62e42feep-1 - halvings * 0x1.a39ef35793c76p-33;
  double series = 1;
  for (int power = 14; power > 0; --power) series = 1 + series * rest / power;
  return std::ldexp(series, static_cast<int>(halvings));
}

/// log(Gamma(x)) less Stirling's (x - 1/2) log(x) - x + log(2 pi) / 2, for x above 0.
[[nodiscard]] inline double stirling_rest(double x) {
  if (x < 16) return stirling_rest(x + 1) + (x + 0.5) * portable_log1p(1 / x) - 1;
  const double r = 1 / (x * x);
  return (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - r / 1680) * r) * r) / x;
}

}  // namespace knightwalk
