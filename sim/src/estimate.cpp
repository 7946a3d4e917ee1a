#include "knightwalk/sim/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>

#include "knightwalk/model/limits.hpp"
#include "knightwalk/model/stopwatch.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "timing.hpp"

namespace knightwalk {
namespace {

// What a whole run may spend where the user has not said, by the estimate for one core.
constexpr double kAutomaticSeconds = 2;
constexpr double kPilotSeconds = 0.1;
constexpr double kFurtherReplicatesSeconds = 10;

void require(bool condition, std::string_view what, double value, std::string_view remedy) {
  if (condition) return;
  throw std::invalid_argument(fmt::format("{} cannot be {}; {}", what, value, remedy));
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
  std::ignore = simulation_seconds(problem, options.method, options.walks.value_or(1));

  const bool splits = options.method == SimMethod::splitting;
  if (splits && options.interval) {
    throw std::invalid_argument(
        "splitting has its own interval, Student's t; name no interval, or another method");
  }
  if (options.replicates && !splits && options.method != SimMethod::automatic) {
    throw std::invalid_argument("only splitting takes replicates; give other methods more walks");
  }
  if (splits && options.walks.value_or(kMaxWalks) < least_population(problem)) {
    throw std::invalid_argument(fmt::format(
        "a population of {} is too small to trust a splitting interval at {}; give it at least {} "
        "walks, which costs no more",
        grouped(*options.walks), counted(problem.steps, "step"),
        grouped(least_population(problem))));
  }
}

double automatic_seconds(const EstimateOptions& options) {
  return options.seconds ? *options.seconds * options.machine.thread_count() / 2
                         : kAutomaticSeconds;
}

/// Hands the starts where a pilot sees few survivors over to splitting.
void split_where_rare(Trial& trial, const EstimateOptions& options, Stages& stages) {
  constexpr std::uint64_t kFewSurvivors = 32;
  constexpr std::uint64_t kCheapWalks = 1U << 16U;
  std::vector<std::size_t> places;
  std::vector<SimJob> last_steps;
  Trial pilot;
  for (std::size_t i = 0; i < trial.jobs.size(); ++i) {
    const Allotment allotment = trial.allotments[i];
    if (allotment.method == SimMethod::splitting) continue;
    const SimJob& job = trial.jobs[i];
    places.push_back(i);
    last_steps.push_back({job.board, job.moves, job.start, {job.steps.last()}});
    pilot.allotments.push_back(
        {allotment.method, std::max(allotment.walks / 16, std::min(allotment.walks, kCheapWalks))});
  }
  pilot.jobs = last_steps;
  const double share = pilot.seconds() / (pilot.seconds() + trial.seconds());
  const auto seen = pilot.run(options, Purpose::rarity, stages.next(share));
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (seen[i].values.front().tally.survivors >= kFewSurvivors) continue;
    trial.allotments[places[i]] = splitting_for(last_steps[i].longest(), options);
  }
}

Trial first_trial(std::span<const SimJob> jobs, const EstimateOptions& options, double seconds,
                  Stages& stages) {
  Trial trial{jobs, {}};
  for (const SimJob& job : jobs) {
    trial.allotments.push_back(first_allotment(job.longest(), options, seconds));
  }
  if (options.seconds) trial = afforded(trial, seconds * static_cast<double>(jobs.size()));
  if (options.method == SimMethod::automatic) split_where_rare(trial, options, stages);
  return trial;
}

/// Gives each case an interval that all but surely holds, and 0 only if no walk can survive.
std::vector<Curve<Estimate>> survey(std::span<const SimJob> jobs, const EstimateOptions& options,
                                    double seconds, const Progress& progress) {
  const EstimateOptions quick{
      .confidence = 1 - 2e-6, .seed = options.seed, .machine = options.machine};
  Stages unseen({}, 1);
  return first_trial(jobs, quick, seconds, unseen).run(quick, Purpose::precision, progress);
}

/// Survival never rises, so the last step that any walk can reach is the hardest.
Probability least_positive(const Curve<Estimate>& curve) {
  const auto last = std::find_if(curve.values.rbegin(), curve.values.rend(),
                                 [](const Estimate& found) { return !found.value.is_zero(); });
  return last == curve.values.rend() ? 1.0 : std::max(last->low, last->value * 0.1);
}

/// Leaves it to the clock to say how much is enough.
void lift_budgets(Trial& trial, const EstimateOptions& options) {
  for (Allotment& allotment : trial.allotments) {
    if (allotment.method == SimMethod::splitting) {
      allotment.replicates = options.replicates.value_or(kMaxReplicates);
    } else {
      allotment.walks = options.walks.value_or(kMaxWalks);
    }
  }
}

void mark_too_wide(std::vector<Curve<Estimate>>& curves, const std::vector<Curve<Estimate>>& pilot,
                   double precision) {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (std::size_t step = 0; step < curves[i].values.size(); ++step) {
      Estimate& found = curves[i].values[step];
      found.too_wide =
          found.relative_half_width() > precision && !pilot[i].values[step].value.is_zero();
    }
  }
}

}  // namespace

double Estimate::relative_half_width() const {
  if (value.is_zero()) return std::numeric_limits<double>::infinity();
  return ((high / value).to_double() - (low / value).to_double()) / 2;
}

double estimate_seconds(const Problem& problem, const EstimateOptions& options,
                        std::uint64_t all_starts) {
  require_sensible(problem, options);
  const double share = 1 / static_cast<double>(all_starts);
  const double seconds =
      seconds_of(problem, first_allotment(problem, options, share * automatic_seconds(options)));
  // The walks are then only an upper limit.
  if (options.seconds || options.precision) return std::min(seconds, share * kAutomaticSeconds);
  return seconds;
}

std::vector<Curve<Estimate>> estimate(std::span<const SimJob> jobs, const EstimateOptions& options,
                                      const Progress& progress, std::uint64_t all_starts) {
  const Stopwatch stopwatch;
  if (jobs.empty()) return {};
  for (const SimJob& job : jobs) require_sensible(job.longest(), options);
  const double share = 1 / static_cast<double>(std::max<std::uint64_t>(all_starts, jobs.size()));
  Stages stages(progress, 1);

  Trial trial{jobs, {}};
  std::vector<Curve<Estimate>> pilot;
  if (options.precision) {
    pilot = survey(jobs, options, share * kPilotSeconds, stages.next(0));
    const double for_replicates = options.seconds ? kMaxSeconds : share * kFurtherReplicatesSeconds;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      trial.allotments.push_back(
          precise_allotment(jobs[i].longest(), least_positive(pilot[i]), options, for_replicates));
    }
  } else {
    trial = first_trial(jobs, options, share * automatic_seconds(options), stages);
    if (options.seconds) lift_budgets(trial, options);
  }
  if (options.seconds) {
    const double allowed = *options.seconds * share * static_cast<double>(jobs.size());
    fit_into(std::max(0.0, allowed - stopwatch.seconds()), trial, options);
  }

  std::vector<Curve<Estimate>> curves = trial.run(options, Purpose::result, stages.next(1));
  if (options.precision) mark_too_wide(curves, pilot, *options.precision);
  return curves;
}

Estimate estimate(const Problem& problem, const EstimateOptions& options) {
  return estimate(jobs_of(batch_of(problem)), options).front().values.front();
}

}  // namespace knightwalk
