/// Arithmetic on bounds and bands, which may be infinite.
#pragma once

#include <algorithm>

#include "knightwalk/sim/noise_model.hpp"

namespace knightwalk::sim_detail {

/// These two are for values that are not negative. Nothing times infinity is nothing.
[[nodiscard]] inline Probability plus(Probability a, Probability b) {
  return a.is_finite() && b.is_finite() ? a + b : HUGE_VAL;
}
[[nodiscard]] inline Probability times(Probability weight, Probability bound) {
  if (weight.is_zero()) return weight;
  return bound.is_finite() ? weight * bound : bound;
}

/// From `reach` below the sample's estimate to as far above, and further by what is undecided.
[[nodiscard]] inline Band around(const Sample& sample, Probability reach) {
  return sample.undecided.widened(
      Undecided{reach, reach}.widened({sample.estimate, sample.estimate}));
}

/// Without the values that no walk can come to. Only an endless walk makes the low end infinite.
[[nodiscard]] inline Band possible(Band band, const Case& problem) {
  if (band.low == HUGE_VAL) return band;
  const Probability least = problem.least();
  const Probability most = problem.most();
  return {std::clamp(band.low, least, most), std::clamp(band.high, least, most)};
}

/// 0 if they overlap.
[[nodiscard]] inline Probability gap_between(Band a, Band b) {
  if (b.low > a.high) std::swap(a, b);
  if (!(a.low > b.high)) return 0.0;
  return a.low.is_finite() && b.high.is_finite() ? a.low - b.high : HUGE_VAL;
}

}  // namespace knightwalk::sim_detail
