#include "knightwalk/sim/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/model/chunks.hpp"
#include "sim/src/cost.hpp"
#include "sim/src/estimate_cost.hpp"
#include "sim/src/passes.hpp"
#include "sim/src/pilot.hpp"
#include "sim/src/route_survey.hpp"
#include "sim/src/timing.hpp"
#include "sim/src/work.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

// What a whole run may spend where the user has not said, by the estimate for one core.
constexpr double kAutomaticSeconds = 2;
constexpr double kPilotSeconds = 0.1;
constexpr double kLongestPilotSeconds = 20;
constexpr double kFurtherReplicatesSeconds = 10;

void require(bool condition, std::string_view what, double value, std::string_view remedy) {
  if (condition) return;
  throw BadInput(fmt::format("{} cannot be {}; {}", what, value, remedy));
}

void require_sensible(const Problem& problem, const EstimateOptions& options) {
  require_confidence(options.confidence);
  const double precision = options.precision.value_or(0.5);
  require(precision > 0 && precision < 1, "the precision", precision,
          "give a relative half-width between 0 and 1, such as 1e-4 or 1%");
  const double seconds = options.seconds.value_or(1);
  require(seconds > 0 && seconds <= kMaxSeconds, "the time", seconds,
          "give seconds above 0, up to a week");
  const std::uint64_t replicates = options.replicates.value_or(kDefaultReplicates);
  require(replicates >= 2 && replicates <= kMaxReplicates, "the number of replicates",
          static_cast<double>(replicates), "an interval needs 2 to 1,000,000");
  const Estimator* const named = named_estimator(options);
  std::ignore = nominal_seconds(problem, named != nullptr ? *named : estimator_of(options.method),
                                options.walks.value_or(1));
  if (named == nullptr) return;

  if (!named->counts_survivors() && options.interval) {
    throw BadInput(fmt::format(
        "{} has its own interval, Student's t; name no interval, or another method", named->name));
  }
  if (named->counts_survivors() && options.replicates) {
    throw BadInput(fmt::format("{} counts survivors, and takes no replicates; give it more walks",
                               named->name));
  }
  if (const std::uint64_t least = named->noise->least_walks(problem);
      options.walks.value_or(kMaxWalks) < least) {
    throw BadInput(fmt::format(
        "a population of {} is too small to trust a {} interval at {}; give it at least {} walks, "
        "which costs no more",
        grouped(*options.walks), named->name, counted(problem.steps, "step"), grouped(least)));
  }
}

double automatic_seconds(const EstimateOptions& options) {
  return options.seconds ? *options.seconds * options.machine.thread_count() / 2
                         : kAutomaticSeconds;
}

double pilot_seconds(const EstimateOptions& options) {
  return options.seconds ? automatic_seconds(options) / 2 : kLongestPilotSeconds;
}

/// Makes sure that each count will see survivors, and hands the other starts over to splitting.
void ensure_survivors(PlannedJobs& planned, const EstimateOptions& options, double share,
                      Stages& stages) {
  const std::uint64_t cheap_walks = options.seconds ? 512 : 1U << 16U;
  std::vector<std::size_t> places;
  PlannedJobs pilot;
  for (std::size_t i = 0; i < planned.entries.size(); ++i) {
    PlannedJobs::Entry entry = planned.entries[i];
    if (!entry.plan.counts_survivors()) continue;
    entry.job.steps = {entry.job.board.has_targets() ? entry.job.steps[0] : entry.job.steps.last()};
    std::uint64_t& walks = entry.plan.walks;
    walks = std::max(walks / 16, std::min(walks, cheap_walks));
    places.push_back(i);
    pilot.entries.push_back(entry);
  }
  const std::uint64_t most_walks = options.walks.value_or(kMaxWalks);
  const auto seen =
      run_pilots(pilot, {share * pilot_seconds(options), most_walks, false}, options,
                 stages.next(pilot.seconds() / (pilot.seconds() + planned.seconds())));
  for (std::size_t i = 0; i < places.size(); ++i) {
    PlannedJobs::Entry& entry = planned.entries[places[i]];
    if (const auto needed = seen[i].walks_to_count) {
      if (*needed > entry.plan.walks) entry.plan = cheapest_count(entry.cost, *needed);
      entry.plan.fewest_walks = *needed;
    } else {
      entry.plan = rare_event_plan(entry.cost.problem(), options);
    }
  }
}

PlannedJobs with_first_plans(PlannedJobs planned, const EstimateOptions& options, double seconds,
                             const Progress& progress) {
  for (PlannedJobs::Entry& entry : planned.entries) {
    if (progress) progress(0);  // Each may take a pilot of its own.
    entry.plan = first_plan(entry.cost, options, seconds);
    if (options.seconds) entry = cut_to_fit({{entry}}, seconds).entries.front();
  }
  return planned;
}

std::vector<PilotResult> pilots_for_precision(const PlannedJobs& jobs,
                                              const EstimateOptions& options, double share,
                                              const Progress& progress) {
  const double limit = share * pilot_seconds(options);
  const double first = std::min(limit / 4, share * kPilotSeconds);
  if (const Estimator* const named = named_estimator(options);
      named != nullptr && !named->counts_survivors()) {
    if (!named->noise->variance_bound(jobs.entries.front().cost.problem()))
      return measure_variance(jobs, first, options, progress);
    return std::vector<PilotResult>(jobs.entries.size());
  }
  const PlannedJobs pilot = cut_to_fit(with_first_plans(jobs, {}, first, progress),
                                       first * static_cast<double>(jobs.entries.size()));
  return run_pilots(pilot, {limit, kMaxWalks, true}, options, progress);
}

void plan_precisely(PlannedJobs& planned, const std::vector<PilotResult>& seen,
                    const EstimateOptions& options, double share) {
  const double for_replicates = options.seconds ? kMaxSeconds : share * kFurtherReplicatesSeconds;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    SamplingPlan& plan = planned.entries[i].plan;
    plan = precise_plan(planned.entries[i].cost, seen[i], options, for_replicates);
    if (named_estimator(options) == nullptr) {
      plan.fewest_walks =
          round_budget((100.0 / std::max<Probability>(seen[i].least, 1e-18)).to_double());
    }
  }
}

void require_affordable_precision(const PlannedJobs& planned, const EstimateOptions& options) {
  const Executor& executor = executor_of(options.dispatcher);
  const double seconds = wall_seconds(planned.seconds(), options.machine, executor);
  if (options.seconds || seconds <= kMaxSeconds) return;
  PlannedJobs by_splitting = planned;
  for (PlannedJobs::Entry& entry : by_splitting.entries)
    entry.plan = rare_event_plan(entry.cost.problem(), {});
  const bool can_split =
      !options.interval &&
      planned.entries.front().plan.estimator != by_splitting.entries.front().plan.estimator &&
      wall_seconds(by_splitting.seconds(), options.machine, executor) <= kMaxSeconds;
  require_time(seconds, "this precision",
               can_split ? "the method splitting can do it" : "ask for less, or for fewer steps");
}

/// Leaves it to the clock to say how much is enough.
void lift_budgets(PlannedJobs& planned, const EstimateOptions& options) {
  for (PlannedJobs::Entry& entry : planned.entries) {
    entry.plan.amount() = entry.plan.estimator->walks_are_per_run
                              ? options.replicates.value_or(kMaxReplicates)
                              : options.walks.value_or(kMaxWalks);
  }
}

void mark_too_wide(std::vector<Curve<Estimate>>& curves, const PlannedJobs& planned,
                   const std::vector<PilotResult>& seen, double precision) {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const PlannedJobs::Entry& entry = planned.entries[i];
    const bool zero_is_certain =
        entry.plan.estimator->noise->variance_bound(entry.cost.problem()).has_value();
    for (std::size_t step = 0; step < curves[i].values.size(); ++step) {
      Estimate& found = curves[i].values[step];
      const bool is_lost = zero_is_certain ? found.value.is_zero() : step >= seen[i].first_lost;
      found.too_wide = !is_lost && found.relative_half_width() > precision;
    }
  }
}

/// Takes back the word for each interval that the walks may owe to a missed route.
void check_routes(std::vector<Curve<Estimate>>& curves, const PlannedJobs& planned,
                  const EstimateOptions& options, const Progress& progress) {
  const auto is_in_doubt = [&](std::size_t job, const Estimate& found) {
    return found.vouched && !found.is_missing() &&
           needs_survey(*planned.entries[job].plan.estimator->noise, found.value, found.high,
                        found.tally.walks, options.confidence);
  };
  std::vector<std::size_t> places;
  std::vector<SurveyJob> jobs;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const std::vector<Estimate>& values = curves[i].values;
    if (std::none_of(values.begin(), values.end(), std::bind_front(is_in_doubt, i))) continue;
    const PlannedJobs::Entry& entry = planned.entries[i];
    places.push_back(i);
    jobs.push_back({entry.job, options.seconds ? *options.seconds / 4
                                               : std::max(options.survey_seconds,
                                                          seconds_of(entry.cost, entry.plan))});
  }
  const std::vector<Survey> surveys = survey_routes(jobs, options.machine, progress);
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (std::size_t listed = 0; listed < jobs[i].job.steps.size(); ++listed) {
      Estimate& found = curves[places[i]].values[listed];
      if (is_in_doubt(places[i], found))
        found.vouched = rules_out_missed_routes(surveys[i], listed, found.high);
    }
  }
}

/// `share` is this start's part of the whole run.
double start_seconds(const SimulationCost& cost, const EstimateOptions& options, double share) {
  const SamplingPlan plan = first_plan(cost, options, share * automatic_seconds(options));
  // The walks are then only an upper limit.
  if (options.seconds) return least_seconds({{}, cost, plan});
  const double seconds = seconds_of(cost, plan);
  if (options.precision) return std::min(seconds, share * kAutomaticSeconds);
  require_working_memory(cost.problem(), *plan.estimator, plan.walks_of_a_run());
  return seconds;
}

PlannedJobs with_costs(std::span<const SimJob> jobs, const EstimateOptions& options) {
  PlannedJobs planned;
  for (const SimJob& job : jobs)
    planned.entries.push_back(
        {job, SimulationCost(job.longest(), executor_of(options.dispatcher).cost_model())});
  WorkRequest one_run{named_estimator(options)};
  if (one_run.estimator == nullptr || !one_run.estimator->pass) return planned;
  for (const SimJob& job : jobs)
    one_run.items.push_back({{job.board, job.moves, job.start, job.steps}});
  share_pass_costs(one_run);
  for (std::size_t i = 0; i < jobs.size(); ++i)
    planned.entries[i].cost.set_pass_share(one_run.items[i].seconds);
  return planned;
}

}  // namespace

double Estimate::relative_half_width() const {
  if (value.is_zero()) return std::numeric_limits<double>::infinity();
  return ((high / value).to_double() - (low / value).to_double()) / 2;
}

double sim_detail::estimate_seconds(const Batch& batch, const EstimateOptions& options,
                                    std::uint64_t all_starts) {
  require_sensible(batch.problem(0, batch.steps.size() - 1), options);
  const Estimator* const named = named_estimator(options);
  const double pass_seconds = named != nullptr && named->pass ? named->pass_cost(batch).seconds : 0;
  return sum_over_starts(batch, [&](const Problem& problem) {
    require_sensible(problem, options);
    SimulationCost cost(problem, executor_of(options.dispatcher).cost_model());
    cost.set_pass_share(pass_seconds / static_cast<double>(batch.starts.size()));
    return start_seconds(cost, options, 1 / static_cast<double>(all_starts));
  });
}

void sim_detail::require_affordable(double seconds, std::uint64_t cases,
                                    const EstimateOptions& options) {
  constexpr double kSecondsPerInterval = 1e-5;
  if (!options.seconds) {
    const Estimator* const named = named_estimator(options);
    return require_simulation_time(
        wall_seconds(seconds, options.machine, executor_of(options.dispatcher)),
        named != nullptr ? *named : estimator_of(options.method));
  }
  require_time_for_an_interval(
      seconds / options.machine.thread_count() + kSecondsPerInterval * static_cast<double>(cases),
      *options.seconds);
}

std::vector<Curve<Estimate>> estimate(std::span<const SimJob> jobs, const EstimateOptions& options,
                                      const Progress& progress, std::uint64_t all_starts) {
  const Stopwatch stopwatch;
  if (jobs.empty()) return {};
  for (const SimJob& job : jobs) require_sensible(job.longest(), options);
  const double share = 1 / static_cast<double>(std::max<std::uint64_t>(all_starts, jobs.size()));
  const double own_share = share * static_cast<double>(jobs.size());
  Stages stages(options.seconds ? with_deadline(progress, *options.seconds, own_share) : progress,
                1);

  PlannedJobs planned = with_costs(jobs, options);
  std::vector<PilotResult> seen;
  if (options.precision) {
    seen = pilots_for_precision(planned, options, share, stages.next(0));
    plan_precisely(planned, seen, options, share);
    require_affordable_precision(planned, options);
  } else {
    planned =
        with_first_plans(planned, options, share * automatic_seconds(options), stages.next(0));
    if (named_estimator(options) == nullptr) ensure_survivors(planned, options, share, stages);
    if (options.seconds) lift_budgets(planned, options);
  }
  if (options.seconds) {
    fit_into(std::max(0.0, *options.seconds * own_share - stopwatch.seconds()), planned, options,
             stages.next(0));
  }
  std::vector<Curve<Estimate>> curves = planned.run(options, Purpose::result, stages.next(1));
  check_routes(curves, planned, options, stages.next(0));
  if (options.precision) mark_too_wide(curves, planned, seen, *options.precision);
  return curves;
}

Estimate estimate(const Problem& problem, const EstimateOptions& options) {
  return estimate(jobs_of(batch_of(problem)), options).front().values.front();
}

}  // namespace knightwalk
