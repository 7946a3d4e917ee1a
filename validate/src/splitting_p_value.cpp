#include "validate/src/splitting_p_value.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knightwalk/sim/splitting.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"

namespace knightwalk {

SplittingNoise::SplittingNoise(const Problem& problem, Prospects truth, std::uint64_t population)
    : truth_(truth.survival),
      // The table rounds no more often than the simulation does.
      rounding_(2 * splitting_rounding(problem)),
      is_normal_(population >= least_population(problem)) {
  const double strain = splitting_difficulty(problem) / static_cast<double>(population);
  if (is_normal_) {
    deviation_ = std::sqrt(truth.unevenness / static_cast<double>(population));
    // A product of noisy factors has three times its deviation as skew, and a count one more.
    skew_ = 4 * std::sqrt(strain);
  } else if (strain < 100) {
    deviation_ = std::sqrt(std::expm1(strain));
  } else {
    deviation_ =
        Probability::scaled(2, static_cast<std::int64_t>(strain * std::numbers::log2e / 2));
  }
}

double SplittingNoise::p_value(Probability estimate, Probability low, Probability high) const {
  if (high.is_zero() && !estimate.is_zero()) return 0;
  const auto relative = [&](Probability value) { return (value / truth_).to_double(); };
  const double distance =
      std::max(relative(estimate) - relative(high), relative(low) - relative(estimate)) - rounding_;
  if (!(distance > 0)) return 1;
  const double deviations = std::min(distance / deviation_.to_double(), 1e200);
  // The inverse of reach().
  const double z = 2 * deviations / (1 + std::sqrt(1 + 2 * skew_ * deviations / 3));
  const double chance =
      is_normal_ ? std::erfc(z / std::numbers::sqrt2) : 1 / (deviations * deviations);
  return std::clamp(chance, kSmallestPValue, 1.0);
}

Probability SplittingNoise::reach(double chance, double z) const {
  return deviation_ * (is_normal_ ? z + skew_ * z * z / 6 : 1 / std::sqrt(chance)) + rounding_;
}

}  // namespace knightwalk
