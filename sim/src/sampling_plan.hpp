/// Which method a start gets, and how much of it. Nothing here walks.
#pragma once

#include <cstdint>
#include <optional>

#include "knightwalk/sim/estimate.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk::sim_detail {

struct SamplingPlan {
  const Estimator* estimator = nullptr;
  std::uint64_t walks = kDefaultWalks;
  std::uint64_t replicates = 1;
  /// What a lack of time may cut the walks down to.
  std::uint64_t fewest_walks = 1000;

  [[nodiscard]] bool counts_survivors() const { return estimator->counts_survivors(); }
  [[nodiscard]] std::uint64_t walks_of_a_run() const {
    return estimator->walks_of_a_run(walks, replicates);
  }
  /// What is raised or cut to fit a time.
  [[nodiscard]] std::uint64_t& amount() {
    return estimator->walks_are_per_run ? replicates : walks;
  }
};

/// What pilot runs found out about one start.
struct PilotResult {
  /// All but surely below the probability of every listed step that a walk can survive; 0 if the
  /// pilots could not tell.
  Probability least;
  /// The walks with which a count sees enough survivors, if any count did.
  std::optional<std::uint64_t> walks_to_count{};
  /// From this listed step on, no walk can survive.
  std::size_t first_lost = 0;
  /// The relative variance of a run times its walks, where it had to be measured.
  std::optional<double> variance{};
  /// With that, the fewest walks whose interval could be precise enough and vouched for.
  double fewest_walks = 0;
};

/// The estimator that the options name, or null if they leave the choice to each start.
[[nodiscard]] const Estimator* named_estimator(const EstimateOptions& options);

/// On one core.
[[nodiscard]] double seconds_of(const SimulationCost& cost, SamplingPlan plan);

/// That estimator at the budget of the options, or at its own default.
[[nodiscard]] SamplingPlan plan_for(const Estimator& estimator, const Problem& problem,
                                    const EstimateOptions& options);

/// The plans among which `auto` chooses: walkers or population, which give counts of one
/// distribution; and splitting, for survivors that are too rare to count.
[[nodiscard]] SamplingPlan cheapest_count(const SimulationCost& cost, std::uint64_t walks);
[[nodiscard]] SamplingPlan rare_event_plan(const Problem& problem, const EstimateOptions& options);

/// The method of the options, or else the sharpest that `seconds` of one core pay for.
[[nodiscard]] SamplingPlan first_plan(const SimulationCost& cost, const EstimateOptions& options,
                                      double seconds);

/// The cheapest that all but surely reaches the precision of the options, or else the best within
/// the limits. Further replicates get up to `seconds`.
[[nodiscard]] SamplingPlan precise_plan(const SimulationCost& cost, const PilotResult& pilot,
                                        const EstimateOptions& options, double seconds);

}  // namespace knightwalk::sim_detail
