/// How estimate() chooses each start's method and budget, and carries those out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "knightwalk/sim/estimate.hpp"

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
    return estimator->walks_are_per_run() ? replicates : walks;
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
  std::optional<std::size_t> first_lost{};
  /// The relative variance of a run times its walks, where it had to be measured.
  std::optional<double> variance{};
  /// With that, the fewest walks whose interval could be precise enough and vouched for.
  double fewest_walks = 0;
};

// Choices that take no walks, in sampling_plan.cpp.

/// The estimator that the options name, or null if they leave the choice to each start.
[[nodiscard]] const Estimator* named_estimator(const EstimateOptions& options);

/// On one core. Infinite if the method does not apply to the model.
[[nodiscard]] double seconds_of(const SimulationCost& cost, SamplingPlan plan);

/// That estimator at the budget of the options, or at its own default.
[[nodiscard]] SamplingPlan plan_for(const Estimator& named, const Case& problem,
                                    const EstimateOptions& options);

/// Splitting, or mesh where its one pass for all starts saves most of the time. The two have one
/// distribution.
[[nodiscard]] SamplingPlan sharp_plan(const SimulationCost& cost, const EstimateOptions& options);

/// The plans among which `auto` chooses: walkers or population, which give counts of one
/// distribution; and splitting or mesh, for survivors that are too rare to count. Where the states
/// are not listed and too many to split among, fleming-viot takes their place.
[[nodiscard]] SamplingPlan cheapest_count(const SimulationCost& cost, std::uint64_t walks);
[[nodiscard]] SamplingPlan rare_event_plan(const SimulationCost& cost,
                                           const EstimateOptions& options);

/// For survivors that `count` would seldom see: rare_event_plan(), unless that would take minutes
/// although a far cheaper plan can give an estimate or a bound. `share` is the start's part of the
/// run.
[[nodiscard]] SamplingPlan affordable_rare_plan(const SimulationCost& cost, SamplingPlan count,
                                                const EstimateOptions& options, double share,
                                                const Progress& progress);

/// The method of the options, or else the sharpest that `seconds` of one core pay for.
[[nodiscard]] SamplingPlan first_plan(const SimulationCost& cost, const EstimateOptions& options,
                                      double seconds);

/// The cheapest that all but surely reaches the precision of the options, or else the best within
/// the limits. Further replicates get up to `seconds`.
[[nodiscard]] SamplingPlan precise_plan(const SimulationCost& cost, const PilotResult& pilot,
                                        const EstimateOptions& options, double seconds);

/// Cuts the walks, or for splitting the replicates, to `seconds` of one core. Enough are left for
/// an interval.
[[nodiscard]] SamplingPlan cut_to_fit(const SimulationCost& cost, SamplingPlan plan,
                                      double seconds);

/// For ever and for totals, the two plans among which `auto` chooses, with the likelier first. The
/// second is missing if it would take far longer than `seconds`.
struct Candidates {
  SamplingPlan first;
  std::optional<SamplingPlan> second;
};
[[nodiscard]] Candidates candidates_for(const SimulationCost& cost, const EstimateOptions& options,
                                        double seconds);

// Walks that were cut off, in route_survey.cpp.

/// Whether what is undecided makes most of the interval, and is no tiny part of the estimate.
[[nodiscard]] bool is_left_open(const Sample& sample, Band interval);
inline constexpr std::string_view kWalksLeftOpen =
    "walks that last too long to follow were cut off; try `method splitting`, a finite `steps` or "
    "`until`, or for a total a `discount`";
inline constexpr std::string_view kWeightLeftOpen =
    "the walks spread over too many states, or last too long, for their weight to be followed to "
    "its end; try `method walkers`, a shorter horizon, or for a total a `discount`";

// Running the plans, in estimate.cpp.

/// Each has streams of its own, so that no walk which chose a budget is counted in it.
enum class Purpose : std::uint64_t { result = 0, pilot = 1ULL << 62U, timing = 1ULL << 63U };

struct PlannedJob {
  SimJob job;
  SimulationCost cost;
  SamplingPlan plan{};
  PilotResult seen{};
};
using PlannedJobs = std::vector<PlannedJob>;

/// On one core.
[[nodiscard]] double seconds_of(const PlannedJobs& jobs);

/// One curve for each job.
[[nodiscard]] std::vector<Curve<Estimate>> run_jobs(const PlannedJobs& jobs,
                                                    const EstimateOptions& options, Purpose purpose,
                                                    const Progress& progress);

// Planning with the help of pilots, in planner.cpp.

/// Whether estimates of cost, or pilots, have a say in the plan.
[[nodiscard]] bool leaves_choices(const EstimateOptions& options);

/// Follows the dispatcher's plan, and adds to that the jobs which it lacks. `share` is one start's
/// part of the whole run. Throws as estimate() does.
[[nodiscard]] PlannedJobs plan_jobs(std::span<const SimJob> jobs, const EstimateOptions& options,
                                    double share, Stages& stages);

/// Roughly what a batch, of a run of `all_starts`, takes on one core, as far as that is known
/// beforehand; with a limit on time, the least that it could take. Throws what estimate() would
/// throw at that point.
[[nodiscard]] double estimate_seconds(const Batch& batch, const EstimateOptions& options,
                                      std::uint64_t all_starts);

/// Throws TooExpensive if `least` seconds are far more than those `allowed`.
void require_time_for_an_interval(double least, double allowed);

}  // namespace knightwalk::sim_detail
