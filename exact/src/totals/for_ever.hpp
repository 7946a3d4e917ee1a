/// The total of a reward without a limit on the steps. Each function gives a value for each start.
#pragma once

#include <vector>

#include "exact/src/chain/exact_rows.hpp"
#include "exact/src/operator.hpp"
#include "knightwalk/exact/totals.hpp"

namespace knightwalk::exact_detail {

/// The exact value that one of the reward's doubles stands for.
template <class Number>
[[nodiscard]] Number as_earned(const Reward& reward, double value) {
  const auto fraction = reward.fractions().find(value);
  return fraction == reward.fractions().end() ? as_written<Number>(value)
                                              : Number(mpq_class(fraction->second));
}

/// What one step from each state, or a unit of time there, earns on average. Neither part is
/// negative.
template <class Number>
struct StepRewards {
  StepRewards(const Listing& listing, const Reward& reward);

  [[nodiscard]] Number net(State state) const {
    return losses.empty() ? gains[state] : Number(gains[state] - losses[state]);
  }

  std::vector<Number> gains;
  /// Empty if no step loses.
  std::vector<Number> losses;
};

/// 1 / (1 + discount).
[[nodiscard]] mpq_class discount_factor(const Quantity& quantity);

[[nodiscard]] std::vector<Probability> means_for_ever(const Batch& batch, const Effort& effort);
[[nodiscard]] std::vector<Fraction> exact_means_for_ever(const Batch& batch,
                                                         const Progress& progress);
/// The spreads lack their width.
[[nodiscard]] std::vector<Total> totals_for_ever(const Batch& batch, const Effort& effort);

}  // namespace knightwalk::exact_detail
