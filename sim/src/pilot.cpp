#include "sim/src/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/base/limits.hpp"
#include "sim/src/timing.hpp"

namespace knightwalk::sim_detail {
namespace {

/// A count that expects this many all but never sees none.
constexpr std::uint64_t kEnoughSurvivors = 32;

/// Survival never rises, and the chance to have reached a target never falls.
const Estimate& rarest_of(const std::vector<Estimate>& curve, const SimJob& job) {
  return job.board.has_targets() ? curve.front() : curve.back();
}

PilotResult result_of(const std::vector<Estimate>& curve, const SimJob& job) {
  const Estimate& last = rarest_of(curve, job);
  if (last.replicates == 0) {
    PilotResult seen{last.low, std::nullopt, curve.size()};
    if (last.tally.survivors >= kEnoughSurvivors) {
      seen.walks_to_count = last.tally.walks / (last.tally.survivors / kEnoughSurvivors);
    }
    return seen;
  }
  if (job.board.has_targets()) return {last.low, std::nullopt, curve.size()};
  // The last step that any walk can reach is the hardest.
  const auto lost = std::find_if(curve.begin(), curve.end(),
                                 [](const Estimate& found) { return found.value.is_zero(); });
  return {lost == curve.begin() ? 1.0 : std::prev(lost)->low, std::nullopt,
          static_cast<std::size_t>(lost - curve.begin())};
}

std::optional<SamplingPlan> next_pilot(const SimulationCost& cost, SamplingPlan last,
                                       PilotLimits limits) {
  const SamplingPlan by_splitting = rare_event_plan(cost.problem(), {.replicates = 4});
  const double splitting = seconds_of(cost, by_splitting);
  if (last.walks < limits.most_walks) {
    const SamplingPlan more = cheapest_count(
        cost, last.walks < limits.most_walks / 8 ? 8 * last.walks : limits.most_walks);
    if (seconds_of(cost, more) < std::min(limits.seconds, splitting / 4)) return more;
  }
  if (limits.may_split && splitting < limits.seconds) return by_splitting;
  return std::nullopt;
}

}  // namespace

std::vector<PilotResult> run_pilots(PlannedJobs planned, PilotLimits limits,
                                    const EstimateOptions& options, const Progress& progress) {
  const EstimateOptions nearly_sure{.confidence = 1 - 2e-6,
                                    .interval = IntervalMethod::wilson,
                                    .seed = options.seed,
                                    .machine = options.machine,
                                    .dispatcher = options.dispatcher};
  std::vector<PilotResult> results(planned.entries.size());
  std::vector<std::size_t> places(planned.entries.size());
  std::iota(places.begin(), places.end(), 0);
  Stages stages(progress, 1);
  for (bool is_first = true; !places.empty(); is_first = false) {
    const auto curves = planned.run(nearly_sure, Purpose::pilot, stages.next(is_first ? 1 : 0));
    std::vector<std::size_t> next_places;
    PlannedJobs next_round;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const PlannedJobs::Entry& entry = planned.entries[i];
      const PilotResult& seen = results[places[i]] = result_of(curves[i].values, entry.job);
      if (seen.walks_to_count || !entry.plan.counts_survivors()) continue;
      if (const auto next = next_pilot(entry.cost, entry.plan, limits)) {
        next_places.push_back(places[i]);
        next_round.entries.push_back({entry.job, entry.cost, *next});
      }
    }
    places = std::move(next_places);
    planned = std::move(next_round);
  }
  return results;
}

std::vector<PilotResult> measure_variance(PlannedJobs planned, double seconds,
                                          const EstimateOptions& options,
                                          const Progress& progress) {
  // A pilot's standard error is itself uncertain, so this many times its variance is planned for.
  constexpr double kMargin = 2;
  for (PlannedJobs::Entry& entry : planned.entries) {
    entry.plan = plan_for(*named_estimator(options), entry.cost.problem(),
                          {.walks = std::min(options.walks.value_or(kMaxWalks), kDefaultWalks)});
  }
  planned = cut_to_fit(planned, seconds * static_cast<double>(planned.entries.size()));
  const EstimateOptions plain{
      .seed = options.seed, .machine = options.machine, .dispatcher = options.dispatcher};
  std::vector<PilotResult> results;
  for (const Curve<Estimate>& curve : planned.run(plain, Purpose::pilot, progress)) {
    const SamplingPlan& plan = planned.entries[results.size()].plan;
    const Estimate& last = rarest_of(curve.values, planned.entries[results.size()].job);
    PilotResult& result =
        results.emplace_back(PilotResult{.least = 0.0, .first_lost = curve.values.size()});
    if (last.value.is_zero()) continue;
    const double t = IntervalLevel(plain.confidence, {}, plan.replicates).student_t;
    const double error = last.relative_half_width() / t;
    // What an interval allows for unseen walks shrinks as 1/walks, and so grows fast with fewer.
    const double shortfall =
        std::max(last.relative_half_width() / options.precision.value_or(1),
                 kLeastEffectiveSize / last.effective_sample_size.value_or(HUGE_VAL));
    result.fewest_walks = 2 * kMargin * shortfall * static_cast<double>(plan.walks);
    result.variance = kMargin * error * error * static_cast<double>(plan.replicates) *
                      static_cast<double>(plan.walks_of_a_run());
  }
  return results;
}

}  // namespace knightwalk::sim_detail
