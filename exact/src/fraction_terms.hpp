#pragma once

#include <gmpxx.h>

#include "knightwalk/exact/fraction.hpp"

namespace knightwalk {

/// Not yet in lowest terms, for most fractions are only ever rounded.
struct Fraction::Terms {
  mpz_class survivors = 0;
  mpz_class walks = 1;
};

namespace exact_detail {

[[nodiscard]] inline Fraction fraction_of(Fraction::Terms terms) {
  return Fraction(std::make_shared<const Fraction::Terms>(std::move(terms)));
}

[[nodiscard]] inline Fraction as_fraction(const mpq_class& value) {
  return fraction_of(Fraction::Terms{value.get_num(), value.get_den()});
}

[[nodiscard]] inline mpq_class value_of(const Fraction& fraction) {
  return mpq_class(fraction.text());
}

}  // namespace exact_detail

}  // namespace knightwalk
