#include "knightwalk/base/probability.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ostream>
#include <utility>

namespace knightwalk {
namespace {

/// Powers of ten lose as many bits as their exponent has, so these leave 17 digits intact.
constexpr mp_bitcnt_t kWideBits = 192;

std::string beyond_double(Probability value, int digits) {
  mpf_class wide(std::abs(value.mantissa()), kWideBits);
  const auto shift = static_cast<mp_bitcnt_t>(std::abs(value.exponent()));
  value.exponent() < 0 ? wide >>= shift : wide <<= shift;
  mp_exp_t point = 0;
  std::string text = wide.get_str(point, 10, digits);
  if (text.size() > 1) text.insert(1, 1, '.');
  return fmt::format("{}{}e{:+}", value.mantissa() < 0 ? "-" : "", text, point - 1);
}

constexpr int kRoundTripDigits = 17;

}  // namespace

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

Probability square_root(Probability value) {
  return Probability::scaled(std::sqrt(value.mantissa()), value.exponent() / 2);
}

Probability times_power_of_ten(double leading, std::int64_t decade) {
  if (!std::isfinite(leading)) return leading;
  mpf_class power(10, kWideBits);
  mpf_pow_ui(power.get_mpf_t(), power.get_mpf_t(), std::abs(decade));
  mpf_class wide(leading, kWideBits);
  decade < 0 ? wide /= power : wide *= power;
  long exponent = 0;
  const double truncated = mpf_get_d_2exp(&exponent, wide.get_mpf_t());
  exponent < 0 ? wide <<= -exponent : wide >>= exponent;
  wide -= truncated;
  // GMP rounds towards 0, and adding what it cut off rounds to the nearest.
  return Probability::scaled(truncated + wide.get_d(), exponent);
}

std::string to_string(Probability value) {
  return value.fits_double() ? fmt::format("{}", value.to_double())
                             : beyond_double(value, kRoundTripDigits);
}

std::string to_string(Probability value, int digits) {
  digits = std::clamp(digits, 1, kRoundTripDigits);
  return value.fits_double() ? fmt::format("{:.{}g}", value.to_double(), digits)
                             : beyond_double(value, digits);
}

std::ostream& operator<<(std::ostream& out, Probability value) { return out << to_string(value); }

}  // namespace knightwalk
