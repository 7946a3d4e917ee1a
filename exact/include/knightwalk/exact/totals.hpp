/// What a test needs to know of a reward's total, beside its mean.
#pragma once

#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/stats/total_spread.hpp"

namespace knightwalk {

struct Total {
  /// As solve() computes it. If it is infinite, so is the rest.
  Probability mean{};
  /// The mean total of the rewards' sizes. error_bound() and table_rounding() are shares of this,
  /// which differs from the mean's size only if rewards have both signs. It is 0 only if no walk
  /// earns anything.
  Probability scale{};
  /// Of one walk.
  TotalSpread spread{};
};

/// One curve for each start of a batch whose quantity is a total. It takes about three times as
/// long as solve(), and has its limits.
[[nodiscard]] std::vector<Curve<Total>> totals(const Batch& batch, const Progress& progress = {},
                                               const Machine& machine = {});

}  // namespace knightwalk
