/// The binomial distribution, term by term, to hold the product's formulas against.
#pragma once

#include <cmath>

#include "knightwalk/stats/tally.hpp"

namespace knightwalk::test {

/// Good to about six digits up to 1e8 walks.
inline double chance_of(Tally tally, double p) {
  const auto walks = static_cast<double>(tally.walks);
  const auto survived = static_cast<double>(tally.survivors);
  return std::exp(std::lgamma(walks + 1) - std::lgamma(survived + 1) -
                  std::lgamma(walks - survived + 1) + survived * std::log(p) +
                  (walks - survived) * std::log1p(-p));
}

/// The chance of this count of survivors, or of one further from the mean on the same side.
inline double chance_of_tail(Tally tally, double p) {
  const bool above = tally.estimate() > p;
  double sum = 0;
  for (; tally.survivors <= tally.walks; above ? ++tally.survivors : --tally.survivors) {
    const double term = chance_of(tally, p);
    sum += term;
    if (term <= sum * 1e-12) break;
  }
  return sum;
}

}  // namespace knightwalk::test
