// Carries out the plans of estimate(), and puts an interval on what they find.
#include "knightwalk/sim/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/route_survey.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/estimate/planning.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

Estimate estimate_of(const Sample& sample, const Estimator& estimator, const Case& problem,
                     IntervalLevel level) {
  const bool all_alike = sample.survivors == 0U || sample.survivors == sample.walks;
  if (all_alike && level.method == IntervalMethod::wald)
    level.method = IntervalMethod::clopper_pearson;
  const Band ends = estimator.noise->interval(sample, problem, level);
  // Weights can add up to a little more than is possible.
  const bool is_clipped =
      sample.mean_square || (estimator.walks_are_per_run() && has_layers(problem.question));
  return {.tally = {sample.walks * (estimator.walks_are_per_run() ? 1 : sample.runs),
                    sample.survivors.value_or(0)},
          .replicates = sample.survivors ? 0 : sample.runs,
          .value = is_clipped ? possible({sample.estimate, sample.estimate}, problem).low
                              : sample.estimate,
          .low = ends.low,
          .high = ends.high,
          .interval = sample.survivors ? std::optional(level.method) : std::nullopt,
          .effective_sample_size = estimator.noise->effective_size(sample),
          .undecided = sample.undecided};
}

/// A case that no walk can survive needs no precision.
bool is_too_wide(const Estimate& found, const PlannedJob& entry, std::size_t listed,
                 double precision) {
  const bool zero_is_certain =
      entry.plan.estimator->noise->variance_bound(entry.cost.problem()).has_value();
  const bool is_lost = zero_is_certain
                           ? found.value.is_zero() && found.undecided.is_zero() && found.low >= 0.0
                           : listed >= entry.seen.first_lost.value_or(SIZE_MAX);
  return !is_lost && found.relative_half_width() > precision;
}

double survey_seconds(const PlannedJob& entry, const EstimateOptions& options) {
  if (options.survey_seconds == 0 ||
      !entry.plan.estimator->noise->may_miss_routes(entry.cost.problem()))
    return 0;
  return options.seconds ? *options.seconds / 4
                         : std::max(options.survey_seconds, seconds_of(entry.cost, entry.plan));
}

/// For jobs of one estimator.
std::vector<Curve<Estimate>> run_group(const PlannedJobs& jobs, const EstimateOptions& options,
                                       Purpose purpose, const Progress& progress) {
  const Estimator& estimator = *jobs.front().plan.estimator;
  const bool is_pilot = purpose != Purpose::result;
  Stages stages(progress, 1);
  const Progress walking = stages.next(1);
  RouteSurvey routes(options.machine, options.dispatcher, stages.next(0));
  WorkRequest work{&estimator, {}, options.seed, options.machine, is_pilot};
  for (const PlannedJob& entry : jobs) {
    const SimJob& job = entry.job;
    work.items.push_back({{job.model, job.start, job.steps, entry.plan.walks_of_a_run(),
                           entry.plan.replicates, job.quantity},
                          static_cast<std::uint64_t>(purpose)});
    routes.add(job, *estimator.noise, is_pilot ? 0 : survey_seconds(entry, options));
  }
  const SimMethod method(estimator);
  std::vector<Curve<Estimate>> curves;
  for (const auto& samples : run_work(std::move(work), executor_of(options.dispatcher), walking)) {
    const std::size_t job = curves.size();
    const PlannedJob& entry = jobs[job];
    Curve<Estimate>& curve = curves.emplace_back(Curve<Estimate>{entry.job.steps});
    const IntervalLevel level(options.confidence,
                              options.interval.value_or(IntervalMethod::clopper_pearson),
                              entry.plan.replicates);
    Case problem = entry.job.longest();
    for (std::size_t listed = 0; samples && listed < curve.values.size(); ++listed) {
      problem.question.horizon = curve.steps.horizon(listed);
      const Sample sample = (*samples)[listed];
      Estimate& found = curve.values[listed] = estimate_of(sample, estimator, problem, level);
      found.method = method;
      const std::string_view doubt =
          routes.doubt(job, listed, sample, {found.low, found.high}, options.confidence);
      found.vouched = doubt.empty();
      if (has_layers(problem.question)) found.doubt = doubt;
      found.too_wide = options.precision && is_too_wide(found, entry, listed, *options.precision);
    }
  }
  return curves;
}

/// Passes progress on, and throws TooExpensive once the clock shows that the estimates were far too
/// low. `share` is this work's part of a run that is allowed `seconds`.
Progress with_deadline(const Progress& progress, double seconds, double share) {
  // The rest of the promised second is for starting, stopping and writing.
  const double limit = share * (2 * seconds + 0.8);
  return [=, stopwatch = Stopwatch()](double done) {
    if (stopwatch.seconds() > limit)
      throw TooExpensive(fmt::format("no interval was reached in {}", duration_text(limit / share)),
                         "allow more time");
    if (progress) progress(done);
  };
}

}  // namespace

double Estimate::relative_half_width() const {
  if (low == high) return 0;
  if (value.is_zero() || !low.is_finite() || !high.is_finite())
    return std::numeric_limits<double>::infinity();
  return std::abs((high / value).to_double() - (low / value).to_double()) / 2;
}

double sim_detail::seconds_of(const PlannedJobs& jobs) {
  double sum = 0;
  for (const PlannedJob& entry : jobs) sum += seconds_of(entry.cost, entry.plan);
  return sum;
}

std::vector<Curve<Estimate>> sim_detail::run_jobs(const PlannedJobs& jobs,
                                                  const EstimateOptions& options, Purpose purpose,
                                                  const Progress& progress) {
  std::map<std::pair<std::string_view, bool>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    groups[{jobs[i].plan.estimator->name, jobs[i].job.quantity.is_total()}].push_back(i);
  if (groups.size() == 1) return run_group(jobs, options, purpose, progress);

  std::vector<Curve<Estimate>> curves(jobs.size(), {Steps{0}, {}});
  Stages stages(progress, seconds_of(jobs));
  for (const auto& [name, places] : groups) {
    PlannedJobs group;
    for (const std::size_t place : places) group.push_back(jobs[place]);
    auto found = run_group(group, options, purpose, stages.next(seconds_of(group)));
    for (std::size_t i = 0; i < places.size(); ++i) curves[places[i]] = std::move(found[i]);
  }
  return curves;
}

std::vector<Curve<Estimate>> estimate(std::span<const SimJob> jobs, const EstimateOptions& options,
                                      const Progress& progress, std::uint64_t all_starts) {
  if (jobs.empty()) return {};
  const double share = 1 / static_cast<double>(std::max<std::uint64_t>(all_starts, jobs.size()));
  const double own_share = share * static_cast<double>(jobs.size());
  Stages stages(options.seconds ? with_deadline(progress, *options.seconds, own_share) : progress,
                1);
  const PlannedJobs chosen = plan_jobs(jobs, options, share, stages);
  return run_jobs(chosen, options, Purpose::result, stages.next(1));
}

Estimate estimate(const Case& problem, const EstimateOptions& options) {
  return estimate(jobs_of(batch_of(problem)), options).front().values.front();
}

}  // namespace knightwalk
