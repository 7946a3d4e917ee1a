#include "knightwalk/model/probability.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace knightwalk {

Probability Probability::scaled(double mantissa, std::int64_t exponent) {
  Probability power(std::ldexp(1.0, static_cast<int>(exponent % kRung)));
  power.exponent_ += exponent - exponent % kRung;
  return power * mantissa;
}

void Probability::change_rung() {
  if (mantissa_ == 0 || !std::isfinite(mantissa_)) {
    if (mantissa_ == 0) mantissa_ = 0;  // Drops the sign of -0.
    exponent_ = 0;
    return;
  }
  for (; std::abs(mantissa_) < 0x1p-256; exponent_ -= kRung) mantissa_ *= 0x1p512;
  for (; std::abs(mantissa_) >= 0x1p256; exponent_ += kRung) mantissa_ *= 0x1p-512;
}

bool Probability::fits_double() const { return exponent_ == 0 || std::isnormal(to_double()); }

double Probability::to_double() const {
  if (exponent_ == 0) return mantissa_;
  return std::ldexp(mantissa_, static_cast<int>(std::clamp(exponent_, -4 * kRung, 4 * kRung)));
}

double Probability::log10() const {
  return std::log10(mantissa_) +
         static_cast<double>(exponent_) * (std::numbers::ln2 / std::numbers::ln10);
}

std::partial_ordering operator<=>(const Probability& a, const Probability& b) {
  const double product = a.mantissa_ * b.mantissa_;
  const bool exponents_decide = a.exponent_ != b.exponent_ && product > 0 && std::isfinite(product);
  if (!exponents_decide) return a.mantissa_ <=> b.mantissa_;
  return a.mantissa_ > 0 ? a.exponent_ <=> b.exponent_ : b.exponent_ <=> a.exponent_;
}

}  // namespace knightwalk
