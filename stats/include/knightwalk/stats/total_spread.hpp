/// How far the mean of independent walks' totals can lie from the truth, by Bernstein's inequality.
/// Unlike Student's t, it holds when a rare long walk carries the mean and no sample shows one.
#pragma once

#include <cmath>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// What an exact solver knows of the total of one walk.
struct TotalSpread {
  Probability variance{};
  /// All totals lie in a range of this width. Infinite if walks may be of any length.
  Probability width = HUGE_VAL;
  /// For each whole j, all but a share e^-j of them lie in a range of j times this width.
  Probability tail = HUGE_VAL;

  /// The mean of that many walks is further than this from the truth with at most that chance.
  [[nodiscard]] Probability reach(double walks, double chance) const;
  /// The same where `variance` is only that of the walks themselves (Maurer and Pontil, 2009).
  [[nodiscard]] Probability reach_by_sample(double walks, double chance) const;
  /// The least chance whose reach is within `error`, which is not negative.
  [[nodiscard]] double p_value(double walks, Probability error) const;
};

}  // namespace knightwalk
