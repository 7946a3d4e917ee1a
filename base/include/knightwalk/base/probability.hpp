/// The number type of all results.
#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace knightwalk {

/// A probability that stays positive where a double would underflow.
///
/// Survival decays geometrically: on 8x8 it passes the smallest double after some 2,500 steps, and
/// "rare" would then read as "impossible". So the value is a double with its own 64-bit exponent.
///
/// Only the range grows. Each operation rounds to 53 bits, exactly as a double's would. Values
/// above 1 and below 0 are allowed, for sums, ratios and the means of rewards. Infinite and NaN
/// values can be held and compared, but arithmetic on them is unspecified.
class Probability {
 public:
  constexpr Probability() = default;
  Probability(double value) : mantissa_(value) { rebalance(); }  // NOLINT(*-explicit-*)

  /// mantissa * 2^exponent.
  [[nodiscard]] static Probability scaled(double mantissa, std::int64_t exponent);

  /// The value is mantissa() * 2^exponent(). The mantissa need not lie in [0.5, 1).
  [[nodiscard]] double mantissa() const { return mantissa_; }
  [[nodiscard]] std::int64_t exponent() const { return exponent_; }

  [[nodiscard]] bool is_zero() const { return mantissa_ == 0; }
  /// Neither infinite nor NaN.
  [[nodiscard]] bool is_finite() const { return std::isfinite(mantissa_); }
  /// Whether to_double() keeps every bit.
  [[nodiscard]] bool fits_double() const;
  /// The nearest double, which is 0 or infinite if the value is out of its range.
  [[nodiscard]] double to_double() const { return exponent_ == 0 ? mantissa_ : scaled_mantissa(); }
  [[nodiscard]] double log10() const;

  Probability& operator+=(Probability other) {
    if (other.exponent_ != exponent_) return *this = sum_across_exponents(*this, other);
    mantissa_ += other.mantissa_;
    return rebalance();
  }
  Probability& operator*=(Probability other) {
    mantissa_ *= other.mantissa_;
    exponent_ += other.exponent_;
    return rebalance();
  }
  Probability& operator/=(Probability other) {
    mantissa_ /= other.mantissa_;
    exponent_ -= other.exponent_;
    return rebalance();
  }
  friend Probability operator+(Probability a, Probability b) { return a += b; }
  friend Probability operator-(Probability a) {
    if (!a.is_zero()) a.mantissa_ = -a.mantissa_;
    return a;
  }
  friend Probability operator-(Probability a, Probability b) { return a += -b; }
  friend Probability abs(Probability a) { return a.mantissa_ < 0 ? -a : a; }
  friend Probability operator*(Probability a, Probability b) { return a *= b; }
  friend Probability operator/(Probability a, Probability b) { return a /= b; }

  friend bool operator==(const Probability&, const Probability&) = default;
  friend std::partial_ordering operator<=>(const Probability& a, const Probability& b) {
    return a.exponent_ == b.exponent_ ? a.mantissa_ <=> b.mantissa_ : order_across_exponents(a, b);
  }

 private:
  // The exponent moves in rungs of 512 and the mantissa stays in [2^-256, 2^256). That gives each
  // value one form, and makes most sums a single addition.
  static constexpr std::int64_t kExponentStep = 512;

  Probability& rebalance() {
    if (!(mantissa_ >= 0x1p-256 && mantissa_ < 0x1p256)) *this = normalised(*this);
    return *this;
  }
  // These go by value, so that callers can keep theirs in registers.
  static Probability normalised(Probability value);
  static Probability sum_across_exponents(Probability a, Probability b);
  static std::partial_ordering order_across_exponents(Probability a, Probability b);
  [[nodiscard]] double scaled_mantissa() const;

  double mantissa_ = 0;
  std::int64_t exponent_ = 0;
};

/// For a value that is not negative.
[[nodiscard]] Probability square_root(Probability value);

/// `leading` times ten to the `decade`, which may be far beyond a double's.
[[nodiscard]] Probability times_power_of_ten(double leading, std::int64_t decade);

/// Enough digits to tell the value from its neighbours: "0.0625", "4.3940798177051951e-622".
[[nodiscard]] std::string to_string(Probability value);

/// At most `digits` significant digits (1 to 17), rounded to the nearest.
[[nodiscard]] std::string to_string(Probability value, int digits);

std::ostream& operator<<(std::ostream& out, Probability value);

}  // namespace knightwalk
