#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "sim/src/estimate/planning.hpp"
#include "sim/src/steppers/listed.hpp"

namespace knightwalk::sim_detail {

namespace {

/// On one core: what a rare event gets if less would do, and the most that it gets unasked.
constexpr double kUsualRareSeconds = 20;
constexpr double kLongestRareSeconds = 60;

SamplingPlan cheaper(const SimulationCost& cost, SamplingPlan a, SamplingPlan b) {
  return seconds_of(cost, b) < seconds_of(cost, a) ? b : a;
}

/// Cut to `seconds`, unless the options give the walks.
SamplingPlan restarting_plan(const SimulationCost& cost, const EstimateOptions& options,
                             double seconds) {
  const Estimator& restarts = estimator_of(value_named(sim_methods(), "fleming-viot", "method"));
  return cut_to_fit(cost, plan_for(restarts, cost.problem(), options),
                    options.walks ? HUGE_VAL : seconds);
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

/// For an estimator whose interval comes from its runs.
SamplingPlan precise_runs(SamplingPlan plan, const SimulationCost& cost, const PilotResult& pilot,
                          const EstimateOptions& options, double seconds) {
  const Estimator& estimator = *plan.estimator;
  const Case& problem = cost.problem();
  const std::optional<double> bound = estimator.noise->variance_bound(problem);
  if (!bound && !pilot.variance) return plan;
  // The spread of 16 replicates exceeds twice its true value less than once in a million.
  const double reach =
      2 * student_deviate((1 - options.confidence) / 2, plan.replicates - 1) / *options.precision;
  const double all_walks =
      std::max((bound ? *bound : *pilot.variance) * reach * reach, pilot.fewest_walks);
  const double sharing = estimator.walks_are_per_run() ? static_cast<double>(plan.replicates) : 1;
  plan.walks = std::max(estimator.noise->least_walks(problem),
                        at_least(all_walks / sharing, options.walks.value_or(kMaxWalks)));
  if (estimator.walks_are_per_run() && !options.replicates &&
      *options.precision > estimator.noise->rounding(problem)) {
    const double affordable = seconds / cost.seconds(estimator, plan.walks);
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
  const double per_walk = cost.seconds_per_walk(estimator_of(SimMethod::walkers));
  return std::max(
      std::clamp(round_budget(kLongestDefaultSeconds / per_walk), kFewestWalks, kDefaultWalks),
      round_budget(seconds / per_walk));
}

}  // namespace

const Estimator* named_estimator(const EstimateOptions& options) {
  if (options.estimator) return &*options.estimator;
  if (options.method != SimMethod::automatic) return &estimator_of(options.method);
  // Of the plans of `auto`, only this one has replicates.
  return options.replicates ? &estimator_of(SimMethod::splitting) : nullptr;
}

double seconds_of(const SimulationCost& cost, SamplingPlan plan) {
  if (!plan.estimator->why_not_for(cost.problem().model, cost.problem().question).empty())
    return HUGE_VAL;
  return static_cast<double>(plan.replicates) *
         cost.seconds(*plan.estimator, plan.walks_of_a_run());
}

SamplingPlan plan_for(const Estimator& named, const Case& problem, const EstimateOptions& options) {
  const Estimator& estimator = named.serving(problem.quantity());
  const std::uint64_t walks = options.walks ? *options.walks : usual_walks(problem, estimator);
  return {&estimator, std::max(walks, estimator.noise->least_walks(problem)),
          estimator.counts_survivors() ? 1 : options.replicates.value_or(estimator.budget.runs)};
}

SamplingPlan cheapest_count(const SimulationCost& cost, std::uint64_t walks) {
  return cheaper(cost, {&estimator_of(SimMethod::walkers), walks},
                 {&estimator_of(SimMethod::population), walks});
}

SamplingPlan sharp_plan(const SimulationCost& cost, const EstimateOptions& options) {
  const SamplingPlan splitting =
      plan_for(estimator_of(SimMethod::splitting), cost.problem(), options);
  const SamplingPlan mesh = plan_for(estimator_of(SimMethod::mesh), cost.problem(), options);
  return 2 * seconds_of(cost, mesh) < seconds_of(cost, splitting) ? mesh : splitting;
}

SamplingPlan rare_event_plan(const SimulationCost& cost, const EstimateOptions& options) {
  const SamplingPlan sharp = sharp_plan(cost, options);
  if (std::isfinite(cost.problem().model.size().states) || has_layers(cost.problem().question) ||
      seconds_of(cost, sharp) <= kUsualRareSeconds)
    return sharp;
  return restarting_plan(cost, options, kUsualRareSeconds);
}

SamplingPlan affordable_rare_plan(const SimulationCost& cost, SamplingPlan count,
                                  const EstimateOptions& options, double share,
                                  const Progress& progress) {
  const SamplingPlan rare = rare_event_plan(cost, options);
  if (options.seconds || !rare.estimator->walks_are_per_run()) return rare;
  const SamplingPlan least = cut_to_fit(cost, rare, share * kUsualRareSeconds);
  // Restarts keep walks from being lost, but lead none to a target.
  const SamplingPlan instead = cost.problem().model.has_targets()
                                   ? count
                                   : restarting_plan(cost, options, share * kUsualRareSeconds);
  const double allowed = std::max(share * kLongestRareSeconds, 3 * seconds_of(cost, instead));
  if (seconds_of(cost, least) <= allowed) return least;
  const SamplingPlan splitting{&estimator_of(SimMethod::splitting), least.walks, least.replicates};
  const double of_a_run = allowed / static_cast<double>(least.replicates);
  return splits_chain_within(cost.problem(), of_a_run, progress) ? splitting : instead;
}

Candidates candidates_for(const SimulationCost& cost, const EstimateOptions& options,
                          double seconds) {
  constexpr double kMostBytes = 1e9;
  const Case& problem = cost.problem();
  const double usual = options.seconds ? seconds : 4 * seconds;
  const SamplingPlan sharp =
      cut_to_fit(cost,
                 cheaper(cost, plan_for(estimator_of(SimMethod::splitting), problem, options),
                         plan_for(estimator_of(SimMethod::mesh), problem, options)),
                 usual);
  const Cost of_a_run = cost.of(*sharp.estimator, sharp.walks);
  const double sharp_seconds = of_a_run.bytes > kMostBytes ? HUGE_VAL : seconds_of(cost, sharp);

  SamplingPlan plain = plan_for(estimator_of(SimMethod::walkers), problem, options);
  if (!options.walks) {
    plain.walks = std::max(std::min(plain.walks, walkers_within(cost, 0)),
                           round_budget(seconds / cost.seconds_per_walk(*plain.estimator)));
  }
  if (options.interval) return {plain, std::nullopt};
  if (problem.horizon().is_time() && !cost.can_follow_walks() && sharp_seconds < HUGE_VAL)
    return {sharp, std::nullopt};
  const bool wants_a_count = options.walks && plain.counts_survivors();
  if (sharp_seconds <= 2 * usual && !wants_a_count) return {sharp, plain};
  return {plain, sharp_seconds <= 8 * usual ? std::optional(sharp) : std::nullopt};
}

SamplingPlan first_plan(const SimulationCost& cost, const EstimateOptions& options,
                        double seconds) {
  if (const Estimator* const named = named_estimator(options))
    return plan_for(*named, cost.problem(), options);
  if (has_layers(cost.problem().question)) return candidates_for(cost, options, seconds).first;
  if (options.walks) return cheapest_count(cost, *options.walks);

  const SamplingPlan walkers{&estimator_of(SimMethod::walkers), walkers_within(cost, seconds)};
  seconds = std::max(seconds, seconds_of(cost, walkers));
  const SamplingPlan sharp = sharp_plan(cost, options);
  if (!options.interval && seconds_of(cost, sharp) <= seconds) return sharp;
  const SamplingPlan population{&estimator_of(SimMethod::population), kMaxWalks};
  return seconds_of(cost, population) <= seconds ? population : walkers;
}

SamplingPlan precise_plan(const SimulationCost& cost, const PilotResult& pilot,
                          const EstimateOptions& options, double seconds) {
  const Estimator* const named = named_estimator(options);
  if (named != nullptr && !named->counts_survivors())
    return precise_runs(plan_for(*named, cost.problem(), options), cost, pilot, options, seconds);
  const std::uint64_t most = options.walks.value_or(kMaxWalks);
  const double needed =
      pilot.least.is_zero() ? HUGE_VAL : walks_for_precision(pilot.least, options);
  if (named != nullptr) return {named, at_least(needed, most)};

  const SamplingPlan splitting =
      precise_runs(rare_event_plan(cost, options), cost, {}, options, seconds);
  if (!(needed <= static_cast<double>(most))) return splitting;
  const SamplingPlan count = cheapest_count(cost, at_least(needed, most));
  // Only a bound on the variance promises the precision.
  const bool is_sure = splitting.estimator->noise->variance_bound(cost.problem()).has_value();
  return options.interval || !is_sure ? count : cheaper(cost, count, splitting);
}

SamplingPlan cut_to_fit(const SimulationCost& cost, SamplingPlan plan, double seconds) {
  std::uint64_t& amount = plan.amount();
  std::uint64_t too_many = amount + 1;
  std::uint64_t enough =
      std::min<std::uint64_t>(amount, plan.estimator->walks_are_per_run() ? 4 : plan.fewest_walks);
  if (seconds_of(cost, plan) <= seconds) return plan;
  while (too_many - enough > 1 + enough / 64) {
    amount = enough + std::min((too_many - enough) / 2, 15 * enough);
    (seconds_of(cost, plan) <= seconds ? enough : too_many) = amount;
  }
  amount = enough;
  return plan;
}

}  // namespace knightwalk::sim_detail
