/// The total of a reward without a limit on the steps. Each function gives a value for each start.
#pragma once

#include <vector>

#include "exact/src/operator.hpp"
#include "knightwalk/exact/totals.hpp"

namespace knightwalk::exact_detail {

/// What one step from a state earns on average, exactly. Neither part is negative.
struct StepReward {
  StepReward(const Listing& listing, const Reward& reward, State state);

  mpq_class gains = 0;
  mpq_class losses = 0;
};

/// 1 / (1 + discount).
[[nodiscard]] mpq_class discount_factor(const Quantity& quantity);

[[nodiscard]] std::vector<Probability> means_for_ever(const Batch& batch, const Progress& progress);
[[nodiscard]] std::vector<Fraction> exact_means_for_ever(const Batch& batch,
                                                         const Progress& progress);
/// The spreads lack their width.
[[nodiscard]] std::vector<Total> totals_for_ever(const Batch& batch, const Progress& progress);

}  // namespace knightwalk::exact_detail
