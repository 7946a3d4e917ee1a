/// A float of 127 bits whose exponent has 64. GMP's floats each live on the heap, which makes
/// equations with millions of unknowns several times as slow and as large.
#pragma once

#include <gmpxx.h>

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::exact_detail {

class LongFloat {
 public:
  /// No operation is off by more than this share of its result, or of a sum's larger term.
  static constexpr double kRounding = 0x1p-123;

  constexpr LongFloat() = default;
  /// These two are exact, for a finite value.
  constexpr LongFloat(double value) {  // NOLINT(*-explicit-*)
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto biased = static_cast<std::int64_t>(bits << 1U >> 53U);
    const std::uint64_t leading = biased > 0 ? std::uint64_t{1} << 63U : 0;
    *this = normalised(Wide{leading | bits << 12U >> 1U} << 64U, (biased > 0 ? biased : 1) - 1023,
                       bits >> 63U);
  }
  explicit LongFloat(Probability value) : LongFloat(value.mantissa()) {
    if (high_ != 0) exponent_ += value.exponent();
  }
  explicit LongFloat(const mpz_class& value);
  explicit LongFloat(const mpq_class& value)
      : LongFloat(LongFloat(value.get_num()) / LongFloat(value.get_den())) {}
  /// From text such as "1.25e-7", which has no sign and has been checked.
  [[nodiscard]] static LongFloat from_decimal(std::string_view text);

  friend int sgn(const LongFloat& a) {
    return a.high_ == 0 ? 0 : 1 - 2 * static_cast<int>(a.sign());
  }
  friend Probability nearest(const LongFloat& a) { return a.rounded(); }
  friend LongFloat abs(LongFloat a) { return sgn(a) < 0 ? -a : a; }
  friend LongFloat operator-(LongFloat a) {
    a.low_ ^= a.high_ >> 63U;
    return a;
  }

  // A call would pass the numbers through memory, which takes longer than the arithmetic.
  [[gnu::always_inline]] friend LongFloat operator+(const LongFloat& a, const LongFloat& b) {
    const bool is_a_larger = a.exponent_ >= b.exponent_;
    const LongFloat& large = is_a_larger ? a : b;
    const LongFloat& small = is_a_larger ? b : a;
    const auto gap = static_cast<std::uint64_t>(large.exponent_ - small.exponent_);
    if (gap > 127 || small.high_ == 0) return {large.mantissa(), large.exponent_, large.sign()};
    const Wide aligned = small.mantissa() >> gap;
    if (a.sign() != b.sign()) return large.less(aligned);
    const Wide sum = large.mantissa() + aligned;
    const bool carries = sum < aligned;
    return {carries ? sum >> 1U | Wide{1} << 127U : sum, large.exponent_ + (carries ? 1 : 0),
            a.sign()};
  }
  [[gnu::always_inline]] friend LongFloat operator*(const LongFloat& a, const LongFloat& b) {
    if (a.high_ == 0 || b.high_ == 0) return {};
    // The product of the low halves is left out. That of the high ones alone is at least 2^126.
    const Wide product = Wide{a.high_} * b.high_ + (Wide{a.high_} * (b.low_ & ~kSign) >> 64U) +
                         (Wide{b.high_} * (a.low_ & ~kSign) >> 64U);
    const bool is_full = product >> 127U != 0;
    return {is_full ? product : product << 1U, a.exponent_ + b.exponent_ + (is_full ? 1 : 0),
            a.sign() ^ b.sign()};
  }
  [[gnu::always_inline]] friend LongFloat operator-(const LongFloat& a, const LongFloat& b) {
    return a + -b;
  }
  friend LongFloat operator/(const LongFloat& a, const LongFloat& b) { return a.over(b); }
  [[gnu::always_inline]] LongFloat& operator+=(const LongFloat& other) {
    return *this = *this + other;
  }
  [[gnu::always_inline]] LongFloat& operator-=(const LongFloat& other) {
    return *this = *this - other;
  }
  [[gnu::always_inline]] LongFloat& operator*=(const LongFloat& other) {
    return *this = *this * other;
  }
  LongFloat& operator/=(const LongFloat& other) { return *this = *this / other; }

  friend bool operator==(const LongFloat&, const LongFloat&) = default;
  friend std::strong_ordering operator<=>(const LongFloat& a, const LongFloat& b) {
    return sgn(a - b) <=> 0;
  }

 private:
  __extension__ using Wide = unsigned __int128;
  static constexpr std::uint64_t kSign = 1;

  /// The mantissa's top bit must be set, unless it is that of 0.
  constexpr LongFloat(Wide mantissa, std::int64_t exponent, std::uint64_t sign)
      : high_(static_cast<std::uint64_t>(mantissa >> 64U)),
        low_((static_cast<std::uint64_t>(mantissa) & ~kSign) | sign),
        exponent_(exponent) {}
  [[nodiscard, gnu::always_inline]] static constexpr LongFloat normalised(Wide mantissa,
                                                                          std::int64_t exponent,
                                                                          std::uint64_t sign) {
    if (mantissa == 0) return {};
    const auto high = static_cast<std::uint64_t>(mantissa >> 64U);
    const unsigned zeros = high != 0 ? std::countl_zero(high)
                                     : 64 + std::countl_zero(static_cast<std::uint64_t>(mantissa));
    return {mantissa << zeros, exponent - zeros, sign};
  }

  [[nodiscard]] Wide mantissa() const { return Wide{high_} << 64U | (low_ & ~kSign); }
  [[nodiscard]] std::uint64_t sign() const { return low_ & kSign; }
  /// With that taken off its mantissa.
  [[nodiscard, gnu::always_inline]] LongFloat less(Wide part) const {
    return mantissa() >= part ? normalised(mantissa() - part, exponent_, sign())
                              : normalised(part - mantissa(), exponent_, sign() ^ kSign);
  }
  [[nodiscard]] LongFloat over(const LongFloat& divisor) const;
  [[nodiscard]] Probability rounded() const {
    if (high_ == 0) return 0.0;
    // Converting 63 bits is one instruction. The last of them stands for all that follow.
    const auto leading = static_cast<std::int64_t>(high_ >> 1U | (mantissa() << 63U != 0 ? 1 : 0));
    const double size = static_cast<double>(leading) * 0x1p-62;
    const Probability value =
        std::abs(exponent_) > 1000
            ? Probability::scaled(size, exponent_)
            : size * std::bit_cast<double>(static_cast<std::uint64_t>(exponent_ + 1023) << 52U);
    return sign() != 0 ? -value : value;
  }

  // The value is mantissa() * 2^(exponent_ - 127). The lowest bit holds the sign.
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
  std::int64_t exponent_ = -(std::int64_t{1} << 61U);
};

using LongVector = std::vector<LongFloat>;

}  // namespace knightwalk::exact_detail
