/// Conversions between GMP's whole numbers and fractions, long floats and text.
#pragma once

#include <gmpxx.h>

#include <vector>

#include "exact/src/long_float.hpp"
#include "knightwalk/exact/fraction.hpp"

namespace knightwalk::exact_detail {

[[nodiscard]] inline std::int64_t bits_of(const mpz_class& number) {
  return static_cast<std::int64_t>(mpz_sizeinbase(number.get_mpz_t(), 2));
}
[[nodiscard]] mpz_class power_of_ten(std::int64_t exponent);

[[nodiscard]] Fraction fraction_of(const mpq_class& value);
[[nodiscard]] Fraction infinite_fraction();
/// It must be finite.
[[nodiscard]] mpq_class value_of(const Fraction& fraction);
/// The value of a double's shortest decimal, as a fraction or a long float.
template <class Number = mpq_class>
[[nodiscard]] Number as_written(double number);
/// The same for what Chain::written_weight() gives.
template <class Number = mpq_class>
[[nodiscard]] Number written_value(std::string_view text);

}  // namespace knightwalk::exact_detail
