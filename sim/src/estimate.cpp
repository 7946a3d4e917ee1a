#include "knightwalk/sim/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>

#include "knightwalk/model/detail/stopwatch.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/sim/detail/cost.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "scout.hpp"
#include "timing.hpp"

namespace knightwalk {
namespace {

// What a whole run may spend where the user has not said, by the estimate for one core.
constexpr double kAutomaticSeconds = 2;
constexpr double kPilotSeconds = 0.1;
constexpr double kLongestScoutingSeconds = 20;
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
  if (options.replicates && !splits) {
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

double scouting_seconds(const EstimateOptions& options) {
  return options.seconds ? automatic_seconds(options) / 2 : kLongestScoutingSeconds;
}

/// Makes sure that each count will see survivors, and hands the other starts over to splitting.
void guard_against_rarity(AllottedJobs& allotted, const EstimateOptions& options, double share,
                          Stages& stages) {
  constexpr std::uint64_t kCheapWalks = 1U << 16U;
  std::vector<std::size_t> places;
  std::vector<SimJob> last_steps;
  AllottedJobs pilot;
  for (std::size_t i = 0; i < allotted.jobs.size(); ++i) {
    const Allotment allotment = allotted.allotments[i];
    if (allotment.method == SimMethod::splitting) continue;
    const SimJob& job = allotted.jobs[i];
    places.push_back(i);
    last_steps.push_back({job.board, job.moves, job.start, {job.steps.last()}});
    pilot.allotments.push_back(
        {allotment.method, std::max(allotment.walks / 16, std::min(allotment.walks, kCheapWalks))});
  }
  pilot.jobs = last_steps;
  const std::uint64_t most_walks = options.walks.value_or(kMaxWalks);
  const auto seen = scout(pilot, {share * scouting_seconds(options), most_walks, false}, options,
                          stages.next(pilot.seconds() / (pilot.seconds() + allotted.seconds())));
  for (std::size_t i = 0; i < places.size(); ++i) {
    Allotment& allotment = allotted.allotments[places[i]];
    if (const auto needed = seen[i].walks_to_count) {
      if (*needed > allotment.walks) allotment = cheapest_count(last_steps[i].longest(), *needed);
      allotment.fewest_walks = *needed;
    } else {
      allotment = splitting_for(last_steps[i].longest(), options);
    }
  }
}

AllottedJobs first_allotments(std::span<const SimJob> jobs, const EstimateOptions& options,
                              double seconds) {
  AllottedJobs allotted{jobs, {}};
  for (const SimJob& job : jobs) {
    allotted.allotments.push_back(first_allotment(job.longest(), options, seconds));
  }
  return options.seconds ? afforded(allotted, seconds * static_cast<double>(jobs.size()))
                         : allotted;
}

std::vector<Sighting> survey(std::span<const SimJob> jobs, const EstimateOptions& options,
                             double share, const Progress& progress) {
  if (options.method == SimMethod::splitting) return std::vector<Sighting>(jobs.size());
  const double limit = share * scouting_seconds(options);
  const double first = std::min(limit / 4, share * kPilotSeconds);
  const AllottedJobs pilot =
      afforded(first_allotments(jobs, {}, first), first * static_cast<double>(jobs.size()));
  return scout(pilot, {limit, kMaxWalks, true}, options, progress);
}

AllottedJobs precise_allotments(std::span<const SimJob> jobs, const std::vector<Sighting>& seen,
                                const EstimateOptions& options, double share) {
  const double for_replicates = options.seconds ? kMaxSeconds : share * kFurtherReplicatesSeconds;
  AllottedJobs allotted{jobs, {}};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Allotment allotment =
        precise_allotment(jobs[i].longest(), seen[i].least, options, for_replicates);
    if (options.method == SimMethod::automatic) {
      allotment.fewest_walks =
          round_budget((100.0 / std::max<Probability>(seen[i].least, 1e-18)).to_double());
    }
    allotted.allotments.push_back(allotment);
  }
  return allotted;
}

/// Leaves it to the clock to say how much is enough.
void lift_budgets(AllottedJobs& allotted, const EstimateOptions& options) {
  for (Allotment& allotment : allotted.allotments) {
    if (allotment.method == SimMethod::splitting) {
      allotment.replicates = options.replicates.value_or(kMaxReplicates);
    } else {
      allotment.walks = options.walks.value_or(kMaxWalks);
    }
  }
}

void mark_too_wide(std::vector<Curve<Estimate>>& curves, const std::vector<Sighting>& seen,
                   double precision) {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (std::size_t step = 0; step < curves[i].values.size(); ++step) {
      Estimate& found = curves[i].values[step];
      const bool is_lost =
          found.method == SimMethod::splitting ? found.value.is_zero() : step >= seen[i].first_lost;
      found.too_wide = !is_lost && found.relative_half_width() > precision;
    }
  }
}

/// Only splitting has replicates, so asking for them chooses it.
EstimateOptions settled(EstimateOptions options) {
  if (options.method == SimMethod::automatic && options.replicates)
    options.method = SimMethod::splitting;
  return options;
}

}  // namespace

double Estimate::relative_half_width() const {
  if (value.is_zero()) return std::numeric_limits<double>::infinity();
  return ((high / value).to_double() - (low / value).to_double()) / 2;
}

double estimate_seconds(const Problem& problem, const EstimateOptions& given,
                        std::uint64_t all_starts) {
  const EstimateOptions options = settled(given);
  require_sensible(problem, options);
  const double share = 1 / static_cast<double>(all_starts);
  const double seconds =
      seconds_of(problem, first_allotment(problem, options, share * automatic_seconds(options)));
  // The walks are then only an upper limit.
  if (options.seconds || options.precision) return std::min(seconds, share * kAutomaticSeconds);
  return seconds;
}

std::vector<Curve<Estimate>> estimate(std::span<const SimJob> jobs, const EstimateOptions& given,
                                      const Progress& progress, std::uint64_t all_starts) {
  const EstimateOptions options = settled(given);
  const Stopwatch stopwatch;
  if (jobs.empty()) return {};
  for (const SimJob& job : jobs) require_sensible(job.longest(), options);
  const double share = 1 / static_cast<double>(std::max<std::uint64_t>(all_starts, jobs.size()));
  Stages stages(progress, 1);

  AllottedJobs allotted{jobs, {}};
  std::vector<Sighting> seen;
  if (options.precision) {
    seen = survey(jobs, options, share, stages.next(0));
    allotted = precise_allotments(jobs, seen, options, share);
  } else {
    allotted = first_allotments(jobs, options, share * automatic_seconds(options));
    if (options.method == SimMethod::automatic)
      guard_against_rarity(allotted, options, share, stages);
    if (options.seconds) lift_budgets(allotted, options);
  }
  if (options.seconds) {
    const double allowed = *options.seconds * share * static_cast<double>(jobs.size());
    fit_into(std::max(0.0, allowed - stopwatch.seconds()), allotted, options);
  }

  std::vector<Curve<Estimate>> curves = allotted.run(options, Purpose::result, stages.next(1));
  if (options.precision) mark_too_wide(curves, seen, *options.precision);
  return curves;
}

Estimate estimate(const Problem& problem, const EstimateOptions& options) {
  return estimate(jobs_of(batch_of(problem)), options).front().values.front();
}

}  // namespace knightwalk
