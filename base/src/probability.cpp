#include "knightwalk/base/probability.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace knightwalk {

Probability Probability::scaled(double mantissa, std::int64_t exponent) {
  Probability power(std::ldexp(1.0, static_cast<int>(exponent % kExponentStep)));
  power.exponent_ += exponent - exponent % kExponentStep;
  return power * mantissa;
}

Probability Probability::normalised(Probability value) {
  double& mantissa = value.mantissa_;
  if (mantissa == 0) return {};  // Drops the sign of -0.
  if (!std::isfinite(mantissa)) {
    value.exponent_ = 0;
    return value;
  }
  for (; std::abs(mantissa) < 0x1p-256; value.exponent_ -= kExponentStep) mantissa *= 0x1p512;
  for (; std::abs(mantissa) >= 0x1p256; value.exponent_ += kExponentStep) mantissa *= 0x1p-512;
  return value;
}

Probability Probability::sum_across_exponents(Probability a, Probability b) {
  if (b.is_zero()) return a;
  if (a.is_zero()) return b;
  if (b.exponent_ > a.exponent_) std::swap(a, b);
  // Two rungs apart, the smaller term is far below the last bit of the larger.
  if (b.exponent_ == a.exponent_ - kExponentStep) a.mantissa_ += b.mantissa_ * 0x1p-512;
  return a.rebalance();
}

bool Probability::fits_double() const { return exponent_ == 0 || std::isnormal(to_double()); }

double Probability::scaled_mantissa() const {
  return std::ldexp(mantissa_,
                    static_cast<int>(std::clamp(exponent_, -4 * kExponentStep, 4 * kExponentStep)));
}

double Probability::log10() const {
  return std::log10(mantissa_) +
         static_cast<double>(exponent_) * (std::numbers::ln2 / std::numbers::ln10);
}

std::partial_ordering Probability::order_across_exponents(Probability a, Probability b) {
  const double product = a.mantissa_ * b.mantissa_;
  const bool exponents_decide = product > 0 && std::isfinite(product);
  if (!exponents_decide) return a.mantissa_ <=> b.mantissa_;
  return a.mantissa_ > 0 ? a.exponent_ <=> b.exponent_ : b.exponent_ <=> a.exponent_;
}

}  // namespace knightwalk
