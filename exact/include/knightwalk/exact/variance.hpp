/// A bound on the variance of splitting, computed exactly beside the table.
#pragma once

#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

struct SurvivalAndVariance {
  /// As the table computes it.
  Probability survival;
  /// Each move multiplies a walk's chance to survive by some factor, with a mean of 1. This is the
  /// variance of that factor, summed over the steps and averaged over the walks that survive.
  ///
  /// A simulator that sends N walkers from each cell at each step has, to first order in 1 / N, a
  /// relative variance of at most this over N.
  double variance_bound = 0;
};

/// One curve for each start. Takes about twice as long as the table, and has its limits.
[[nodiscard]] std::vector<Curve<SurvivalAndVariance>> survival_and_variance(
    const Batch& batch, const Progress& progress = {}, const Machine& machine = {});

}  // namespace knightwalk
