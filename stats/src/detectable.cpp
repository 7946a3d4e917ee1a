#include "knightwalk/stats/detectable.hpp"

#include <algorithm>
#include <cmath>

namespace knightwalk {
namespace {

/// The counts that are not passed, downwards and upwards, nine times in ten each.
struct Spread {
  double fewest;
  double most;
};

/// By the normal quantile with a term for skew, for p up to 1/2.
Spread likely_hits(double trials, double p) {
  const double z = kNineInTenDeviate;
  const double centre = trials * p + (z * z - 1) * (1 - 2 * p) / 6;
  const double reach = z * std::sqrt(trials * p * (1 - p));
  return {std::clamp(std::floor(centre - reach + 0.5), 0.0, trials),
          std::clamp(std::ceil(centre + reach - 0.5), 0.0, trials)};
}

}  // namespace

Sensitivity::Sensitivity(double alpha, double tolerance)
    : tail_mass_(alpha / 2), z_(normal_deviate(tail_mass_)), tolerance_(tolerance) {}

double Sensitivity::bound(double survived, double lost, Tail tail) {
  const bool upper = tail == Tail::upper;
  if ((upper ? lost : survived) == 0) return upper ? 1 : 0;
  const double a = upper ? survived + 1 : survived;
  const double b = upper ? lost : lost + 1;
  if (std::min(a, b) >= 50 + 2 * z_ * z_) return expanded_beta_quantile(a, b, upper ? z_ : -z_);
  const auto entry = known_bounds_.try_emplace({a, b, tail});
  if (entry.second) entry.first->second = beta_quantile(a, b, tail, tail_mass_);
  return entry.first->second;
}

Probability Sensitivity::detectable(Probability truth, std::uint64_t walks) {
  const auto trials = static_cast<double>(walks);
  const double p = std::min(truth.to_double(), 1.0);
  double high = 0;
  double low = 0;
  if (p <= 0.5) {
    const Spread survived = likely_hits(trials, p);
    high = bound(survived.most, trials - survived.most, Tail::upper);
    low = bound(survived.fewest, trials - survived.fewest, Tail::lower);
  } else {
    const Spread lost = likely_hits(trials, 1 - p);
    high = bound(trials - lost.fewest, lost.fewest, Tail::upper);
    low = bound(trials - lost.most, lost.most, Tail::lower);
  }
  // The whole band of the tolerance has to clear the bound.
  const Probability times_too_high = Probability(high / (1 - tolerance_)) / truth;
  if (!times_too_high.fits_double()) return times_too_high;
  // Right on the bound, rounding would decide whether the likeliest count is rejected.
  constexpr double kMargin = 1.001;
  return kMargin * std::max(times_too_high.to_double() - 1, 1 - low / (1 + tolerance_) / p);
}

}  // namespace knightwalk
