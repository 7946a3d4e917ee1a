#include <fmt/format.h>

#include <cmath>

#include "exact/src/fraction_terms.hpp"
#include "knightwalk/base/errors.hpp"

namespace knightwalk {
namespace {

std::int64_t bits_of(const mpz_class& number) {
  return static_cast<std::int64_t>(mpz_sizeinbase(number.get_mpz_t(), 2));
}

mpz_class power_of_ten(std::int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

/// `digits` stand for d.ddd times ten to the `decade`, which is at most 0.
std::string with_point(std::string digits, std::int64_t decade) {
  if (decade < 0 && decade >= -4) return std::string("0.").append(-decade - 1, '0').append(digits);
  if (digits.size() > 1) digits.insert(1, 1, '.');
  return decade == 0 ? digits : fmt::format("{}e{:+03}", digits, decade);
}

}  // namespace

Fraction::Fraction() {
  static const auto zero = std::make_shared<const Terms>();
  terms_ = zero;
}

Probability Fraction::probability() const {
  if (terms_->survivors == 0) return 0.0;
  // The quotient gets 62 or 63 bits, and a last one that tells a tie from a near miss.
  const std::int64_t shift = 62 + bits_of(terms_->walks) - bits_of(terms_->survivors);
  mpz_class quotient = terms_->survivors << shift;
  mpz_class rest;
  mpz_tdiv_qr(quotient.get_mpz_t(), rest.get_mpz_t(), quotient.get_mpz_t(),
              terms_->walks.get_mpz_t());
  return Probability::scaled(static_cast<double>(quotient.get_ui() | (rest != 0 ? 1U : 0U)),
                             -shift);
}

std::string Fraction::text() const {
  mpq_class lowest(terms_->survivors, terms_->walks);
  lowest.canonicalize();
  return fmt::format("{}/{}", lowest.get_num().get_str(), lowest.get_den().get_str());
}

std::string Fraction::decimal(int digits) const {
  if (digits < 1 || digits > kMaxDigits) {
    throw BadInput(fmt::format("cannot give {} digits; ask for 1 to {}", digits, kMaxDigits));
  }
  const mpz_class& walks = terms_->walks;
  if (terms_->survivors == 0) return "0";
  // The logarithm is only a double, so this begins a decade too high.
  auto decade = std::min<std::int64_t>(0, static_cast<std::int64_t>(probability().log10()) + 1);
  mpz_class leading = terms_->survivors * power_of_ten(-decade);
  for (; leading < walks; --decade) leading *= 10;

  leading *= power_of_ten(digits - 1);
  std::string text = mpz_class((2 * leading + walks) / (2 * walks)).get_str();
  if (std::ssize(text) > digits) {  // 9.99 rounded up.
    text.pop_back();
    ++decade;
  }
  if (leading % walks == 0) text.erase(text.find_last_not_of('0') + 1);
  return with_point(text, decade);
}

}  // namespace knightwalk
