#include "sim/src/sampling_plan.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/cost.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

SamplingPlan cheaper(const SimulationCost& cost, SamplingPlan a, SamplingPlan b) {
  return seconds_of(cost, b) < seconds_of(cost, a) ? b : a;
}

/// Rounded up to two digits, which also hides any last bit in which machines differ.
std::uint64_t at_least(double count, std::uint64_t most) {
  if (!(count < static_cast<double>(most))) return most;
  std::uint64_t unit = 1;
  while (count > 100 * static_cast<double>(unit)) unit *= 10;
  const auto units = static_cast<std::uint64_t>(std::ceil(count / static_cast<double>(unit)));
  return std::clamp<std::uint64_t>(units * unit, 1, most);
}

double walks_for_precision(Probability least, const EstimateOptions& options) {
  // The half-width is about z sqrt(s (1 - p)) + 1 + z^2 / 3 survivors, the more so as few are lost.
  const double z = normal_deviate((1 - options.confidence) / 2);
  const double precision = *options.precision;
  const double lost = 1 - least.to_double();
  const double survivors = z * z * lost / (precision * precision) + (2 + z * z) / precision;
  // Five deviations more make up for bad luck in the survivors, or in the lost.
  const double spare = 5 * std::sqrt(survivors) + 25 + 5 * z * z / precision;
  return (Probability(survivors + spare) / least).to_double();
}

SamplingPlan precise_splitting(const SimulationCost& cost, const EstimateOptions& options,
                               double seconds) {
  SamplingPlan plan = splitting_for(cost, options);
  // The spread of 16 replicates exceeds twice its true value less than once in a million.
  const double reach =
      2 * student_deviate((1 - options.confidence) / 2, plan.replicates - 1) / *options.precision;
  const double all_walks = splitting_difficulty(cost.problem()) * reach * reach;
  plan.walks = std::max(least_population(cost.problem()),
                        at_least(all_walks / static_cast<double>(plan.replicates), plan.walks));
  if (!options.replicates && *options.precision > splitting_rounding(cost.problem())) {
    const double affordable = seconds / cost.seconds(SimMethod::splitting, plan.walks);
    const double needed = all_walks / static_cast<double>(plan.walks);
    plan.replicates =
        std::max(plan.replicates, at_least(std::min(needed, affordable), kMaxReplicates));
  }
  return plan;
}

/// At least kDefaultWalks, unless those alone would take many seconds.
std::uint64_t walkers_within(const SimulationCost& cost, double seconds) {
  constexpr double kLongestDefaultSeconds = 5;
  constexpr std::uint64_t kFewestWalks = 1000;
  const double per_walk = cost.seconds_per_walk(SimMethod::walkers);
  const std::uint64_t fewest = cost.model() == CostModel::formula ? kDefaultWalks : kFewestWalks;
  return std::max(
      std::clamp(round_budget(kLongestDefaultSeconds / per_walk), fewest, kDefaultWalks),
      round_budget(seconds / per_walk));
}

}  // namespace

double seconds_of(const SimulationCost& cost, SamplingPlan plan) {
  return static_cast<double>(plan.replicates) * cost.seconds(plan.method, plan.walks);
}

SamplingPlan cheapest_count(const SimulationCost& cost, std::uint64_t walks) {
  return cheaper(cost, {SimMethod::walkers, walks}, {SimMethod::population, walks});
}

SamplingPlan splitting_for(const SimulationCost& cost, const EstimateOptions& options) {
  return {SimMethod::splitting,
          std::max(options.walks.value_or(kMaxWalks), least_population(cost.problem())),
          options.replicates.value_or(kDefaultReplicates)};
}

SamplingPlan first_allotment(const SimulationCost& cost, const EstimateOptions& options,
                             double seconds) {
  const SimMethod method = options.method;
  if (method == SimMethod::splitting) return splitting_for(cost, options);
  if (method != SimMethod::automatic) {
    return {method, options.walks.value_or(goes_by_cells(method) ? kMaxWalks : kDefaultWalks)};
  }
  if (options.walks) return cheapest_count(cost, *options.walks);

  const SamplingPlan walkers{SimMethod::walkers, walkers_within(cost, seconds)};
  seconds = std::max(seconds, seconds_of(cost, walkers));
  const SamplingPlan splitting = splitting_for(cost, options);
  if (!options.interval && seconds_of(cost, splitting) <= seconds) return splitting;
  const SamplingPlan population{SimMethod::population, kMaxWalks};
  return seconds_of(cost, population) <= seconds ? population : walkers;
}

SamplingPlan precise_allotment(const SimulationCost& cost, Probability least,
                               const EstimateOptions& options, double seconds) {
  if (options.method == SimMethod::splitting) return precise_splitting(cost, options, seconds);
  const std::uint64_t most = options.walks.value_or(kMaxWalks);
  const double needed = least.is_zero() ? HUGE_VAL : walks_for_precision(least, options);
  if (options.method != SimMethod::automatic) return {options.method, at_least(needed, most)};

  const SamplingPlan splitting = precise_splitting(cost, options, seconds);
  if (!(needed <= static_cast<double>(most))) return splitting;
  const SamplingPlan count = cheapest_count(cost, at_least(needed, most));
  return options.interval ? count : cheaper(cost, count, splitting);
}

}  // namespace knightwalk
