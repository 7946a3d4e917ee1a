/// Which method a start gets, and how much of it. Nothing here walks.
#pragma once

#include <cstdint>

#include "knightwalk/sim/estimate.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk {

struct SamplingPlan {
  SimMethod method = SimMethod::walkers;
  std::uint64_t walks = kDefaultWalks;
  std::uint64_t replicates = 1;
  /// What a lack of time may cut a count down to.
  std::uint64_t fewest_walks = 1000;
};

/// On one core.
[[nodiscard]] double seconds_of(const SimulationCost& cost, SamplingPlan plan);

/// Walkers or population, which give counts of one distribution.
[[nodiscard]] SamplingPlan cheapest_count(const SimulationCost& cost, std::uint64_t walks);

/// Splitting at the population of the options, or at the least that can be trusted.
[[nodiscard]] SamplingPlan splitting_for(const SimulationCost& cost,
                                         const EstimateOptions& options);

/// The method of the options, or else the sharpest that `seconds` of one core pay for.
[[nodiscard]] SamplingPlan first_allotment(const SimulationCost& cost,
                                           const EstimateOptions& options, double seconds);

/// The cheapest that all but surely reaches the precision of the options, if the probability is at
/// least `least`; or else the best within the limits. Further replicates get up to `seconds`.
[[nodiscard]] SamplingPlan precise_allotment(const SimulationCost& cost, Probability least,
                                             const EstimateOptions& options, double seconds);

}  // namespace knightwalk
