/// GMP's whole numbers, fractions and long floats, and their conversions.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "knightwalk/exact/fraction.hpp"

namespace knightwalk::exact_detail {

[[nodiscard]] inline std::int64_t bits_of(const mpz_class& number) {
  return static_cast<std::int64_t>(mpz_sizeinbase(number.get_mpz_t(), 2));
}
[[nodiscard]] mpz_class power_of_ten(std::int64_t exponent);

[[nodiscard]] inline mpf_class long_float(double value = 0) { return {value, 192}; }
using LongVector = std::vector<mpf_class>;

/// `above` / `below`, as a fraction or a long float.
template <class Number>
[[nodiscard]] Number quotient(const mpz_class& above, const mpz_class& below) {
  if constexpr (std::is_same_v<Number, mpf_class>) {
    mpf_class value = long_float();
    value = above;
    return value /= mpf_class(below, value.get_prec());
  } else {
    return mpq_class(above) / below;
  }
}

[[nodiscard]] Probability nearest(const mpf_class& value);
[[nodiscard]] Fraction fraction_of(const mpq_class& value);
[[nodiscard]] Fraction infinite_fraction();
/// It must be finite.
[[nodiscard]] mpq_class value_of(const Fraction& fraction);
/// The value of a double's shortest decimal.
[[nodiscard]] mpq_class as_written(double number);

/// The value of what Chain::written_weight() gives, not in lowest terms.
[[nodiscard]] mpq_class written_value(const std::string& text);

/// A state's chances exactly as they were written, as whole numbers over one total. What the
/// weights lack of that is the leak.
struct WholeRow {
  WholeRow(const Chain& chain, State state);
  [[nodiscard]] mpz_class least_denominator() const;
  /// The leak with all its digits, of which 1 minus a sum of doubles keeps few.
  [[nodiscard]] mpq_class leak() const;

  std::vector<mpz_class> weights;
  mpz_class total = 1;
};

}  // namespace knightwalk::exact_detail
