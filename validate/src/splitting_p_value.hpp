/// The test of an answer against one run of splitting.
#pragma once

#include <cstdint>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/exact/prospects.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

/// How far a run of splitting strays from the truth, at most.
///
/// From least_population() on, its tails are those of a normal variable with a bound on the
/// variance and another on the skew. Below that, only Chebyshev's inequality is trusted.
class SplittingNoise {
 public:
  /// `truth` must come from the built-in table, and be above 0.
  SplittingNoise(const Problem& problem, Prospects truth, std::uint64_t population);

  /// At least the chance of straying as far from the answer, which lies from `low` to `high`.
  [[nodiscard]] double p_value(Probability estimate, Probability low, Probability high) const;

  /// The relative distance that is passed with a chance of at most `chance`. `z` is the normal
  /// deviate of that chance, on one side or two, which callers know already.
  [[nodiscard]] Probability reach(double chance, double z) const;

 private:
  Probability truth_;
  double rounding_;
  bool is_normal_;
  /// Relative to the truth.
  Probability deviation_;
  double skew_ = 0;
};

}  // namespace knightwalk
