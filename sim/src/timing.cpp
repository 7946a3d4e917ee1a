#include "sim/src/timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::sim_detail {

namespace {

constexpr auto kMoreTime = "allow more time";

SamplingPlan cut_to_fit(const SimulationCost& cost, SamplingPlan plan, double seconds) {
  std::uint64_t& amount = plan.amount();
  std::uint64_t too_many = amount + 1;
  std::uint64_t enough =
      std::min<std::uint64_t>(amount, plan.estimator->walks_are_per_run ? 4 : plan.fewest_walks);
  if (seconds_of(cost, plan) <= seconds) return plan;
  while (too_many - enough > 1 + enough / 64) {
    amount = enough + std::min((too_many - enough) / 2, 15 * enough);
    (seconds_of(cost, plan) <= seconds ? enough : too_many) = amount;
  }
  amount = enough;
  return plan;
}

}  // namespace

PlannedJobs cut_to_fit(PlannedJobs planned, double seconds) {
  const double each = seconds / static_cast<double>(planned.entries.size());
  for (PlannedJobs::Entry& entry : planned.entries)
    entry.plan = cut_to_fit(entry.cost, entry.plan, each);
  return planned;
}

double least_seconds(const PlannedJobs::Entry& entry) {
  return seconds_of(entry.cost, cut_to_fit(entry.cost, entry.plan, 0));
}

void require_time_for_an_interval(double least, double allowed) {
  if (least <= 1 + 2 * allowed) return;
  throw TooExpensive(fmt::format("an interval takes about {} here", duration_text(least)),
                     kMoreTime);
}

void fit_into(double seconds, PlannedJobs& planned, const EstimateOptions& options,
              const Progress& progress) {
  const Stopwatch stopwatch;
  // A count that cannot be cut keeps to one thread, and a small one is no guide to how long a large
  // one takes.
  const bool has_whole_count =
      std::any_of(planned.entries.begin(), planned.entries.end(), [](const auto& entry) {
        return entry.plan.counts_survivors() && !entry.plan.estimator->block_walks;
      });
  const double threads = options.machine.thread_count();
  const double fastest_pace =
      has_whole_count ? 1 / std::min(threads, static_cast<double>(planned.entries.size())) : 0;
  // Seconds on the clock for each second of estimated work.
  double pace = std::max(fastest_pace, 1 / threads);
  require_time_for_an_interval(pace * cut_to_fit(planned, 0).seconds(), seconds);
  // Short pilots are the least sure, so a tenth of the time goes to the second.
  bool is_measured = false;
  for (const double share : {0.01, 0.1}) {
    const PlannedJobs pilot = cut_to_fit(planned, share * seconds / pace);
    if (stopwatch.seconds() + pace * pilot.seconds() > seconds / 2) break;
    const Stopwatch pilot_watch;
    std::ignore = pilot.run(options, Purpose::timing, progress);
    pace = std::max(fastest_pace, pilot_watch.seconds() / pilot.seconds());
    is_measured = true;
  }
  planned = cut_to_fit(planned, is_measured ? 0.95 * (seconds - stopwatch.seconds()) / pace : 0);
}

Progress with_deadline(const Progress& progress, double seconds, double share) {
  // The rest of the promised second is for starting, stopping and writing.
  const double limit = share * (2 * seconds + 0.8);
  return [=, stopwatch = Stopwatch()](double done) {
    if (stopwatch.seconds() > limit)
      throw TooExpensive(fmt::format("no interval was reached in {}", duration_text(limit / share)),
                         kMoreTime);
    if (progress) progress(done);
  };
}

}  // namespace knightwalk::sim_detail
