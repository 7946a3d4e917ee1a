/// The exact binomial test, for up to 1e18 walks.
#pragma once

#include "knightwalk/base/probability.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

/// The smallest p-value of an outcome that is possible. Anything less likely is reported as this.
inline constexpr double kSmallestPValue = 1e-300;

/// The chance that `walks` have from `fewest` to `most` survivors, to within about 1e-5.
[[nodiscard]] double binomial_mass(std::uint64_t walks, std::uint64_t fewest, std::uint64_t most,
                                   double p);

/// Twice the smaller tail of the tally, at the probability from `low` to `high` that suits it best.
/// It is 0 only if the tally is impossible there. Good to about five digits.
[[nodiscard]] double binomial_p_value(Tally tally, Probability low, Probability high);

}  // namespace knightwalk
