#pragma once

#include <vector>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/sim/estimate.hpp"

namespace knightwalk::test {

/// Whether every interval that is vouched for holds the batch's exact value, but for rounding.
inline bool covers(const std::vector<Curve<Estimate>>& found, const Batch& solved) {
  const auto truths = solve(solved);
  for (std::size_t start = 0; start < truths.size(); ++start) {
    for (std::size_t step = 0; step < solved.steps.size(); ++step) {
      const Estimate& mean = found[start].values[step];
      const Probability truth = truths[start].values[step];
      if (mean.vouched && (truth * (1 + 1e-13) < mean.low || truth * (1 - 1e-13) > mean.high))
        return false;
    }
  }
  return true;
}

}  // namespace knightwalk::test
