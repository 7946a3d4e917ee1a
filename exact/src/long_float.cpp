#include "exact/src/long_float.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "exact/src/numbers.hpp"

namespace knightwalk::exact_detail {

static_assert(GMP_NUMB_BITS == 64, "knightwalk needs a 64-bit processor");

LongFloat::LongFloat(const mpz_class& value) {
  const std::int64_t dropped = std::max<std::int64_t>(0, bits_of(value) - 128);
  const mpz_class leading = abs(value) >> dropped;
  const auto limb = [&](int index) { return Wide{mpz_getlimbn(leading.get_mpz_t(), index)}; };
  *this = normalised(limb(1) << 64U | limb(0), 127 + dropped, value < 0 ? kSign : 0);
}

LongFloat LongFloat::from_decimal(std::string_view text) {
  static const LongVector kPowers = [] {
    LongVector all;
    for (mpz_class power = 1; all.size() < 400; power *= 10) all.emplace_back(power);
    return all;
  }();
  Wide digits = 0;
  std::int64_t decade = 0;
  bool is_fraction = false;
  for (; !text.empty() && text.front() != 'e'; text.remove_prefix(1)) {
    if (text.front() == '.') {
      is_fraction = true;
    } else if (digits >> 124U == 0) {
      digits = 10 * digits + static_cast<unsigned>(text.front() - '0');
      decade -= is_fraction ? 1 : 0;
    } else {
      decade += is_fraction ? 0 : 1;
    }
  }
  // A zero's exponent may have any length.
  if (digits == 0) return {};
  std::int64_t written = 0;
  for (const char letter : text) {
    if (letter >= '0' && letter <= '9') written = 10 * written + (letter - '0');
  }
  decade += text.find('-') == std::string_view::npos ? written : -written;
  const LongFloat whole = normalised(digits, 127, 0);
  const LongFloat& power = kPowers.at(std::abs(decade));
  return decade < 0 ? whole / power : whole * power;
}

LongFloat LongFloat::over(const LongFloat& divisor) const {
  if (high_ == 0) return {};
  const std::int64_t exponent = exponent_ - divisor.exponent_;
  const std::uint64_t negative = sign() ^ divisor.sign();
  if (divisor.mantissa() == Wide{1} << 127U) return {mantissa(), exponent, negative};
  // The lowest bit is 0, so halving loses nothing, and it keeps the quotient within two limbs.
  const Wide half = mantissa() >> 1U;
  const std::array<mp_limb_t, 4> above{0, 0, static_cast<mp_limb_t>(half),
                                       static_cast<mp_limb_t>(half >> 64U)};
  const std::array<mp_limb_t, 2> below{divisor.low_ & ~kSign, divisor.high_};
  std::array<mp_limb_t, 3> quotient{};
  std::array<mp_limb_t, 2> rest{};
  mpn_tdiv_qr(quotient.data(), rest.data(), 0, above.data(), 4, below.data(), 2);
  return normalised(Wide{quotient[1]} << 64U | quotient[0], exponent, negative);
}

}  // namespace knightwalk::exact_detail
