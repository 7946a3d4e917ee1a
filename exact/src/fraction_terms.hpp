#pragma once

#include <gmpxx.h>

#include "knightwalk/exact/fraction.hpp"

namespace knightwalk {

/// Not yet in lowest terms, for most fractions are only ever rounded.
struct Fraction::Terms {
  mpz_class survivors = 0;
  mpz_class walks = 1;
};

}  // namespace knightwalk
