#include "sim/src/pilot.hpp"

#include <algorithm>
#include <numeric>

#include "knightwalk/base/limits.hpp"

namespace knightwalk {
namespace {

/// A count that expects this many all but never sees none.
constexpr std::uint64_t kEnoughSurvivors = 32;
constexpr SamplingPlan kSplittingPilot{SimMethod::splitting, kMaxWalks, 4};

PilotResult result_of(const std::vector<Estimate>& curve) {
  const Estimate& last = curve.back();
  if (last.method != SimMethod::splitting) {
    PilotResult seen{last.low, std::nullopt, curve.size()};
    if (last.tally.survivors >= kEnoughSurvivors) {
      seen.walks_to_count = last.tally.walks / (last.tally.survivors / kEnoughSurvivors);
    }
    return seen;
  }
  // Survival never rises, so the last step that any walk can reach is the hardest.
  const auto lost = std::find_if(curve.begin(), curve.end(),
                                 [](const Estimate& found) { return found.value.is_zero(); });
  return {lost == curve.begin() ? 1.0 : std::prev(lost)->low, std::nullopt,
          static_cast<std::size_t>(lost - curve.begin())};
}

std::optional<SamplingPlan> next_pilot(const SimulationCost& cost, SamplingPlan last,
                                       PilotLimits limits) {
  const double splitting = seconds_of(cost, kSplittingPilot);
  if (last.walks < limits.most_walks) {
    const SamplingPlan more = cheapest_count(
        cost, last.walks < limits.most_walks / 8 ? 8 * last.walks : limits.most_walks);
    if (seconds_of(cost, more) < std::min(limits.seconds, splitting / 4)) return more;
  }
  if (limits.may_split && splitting < limits.seconds) return kSplittingPilot;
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
  for (bool is_first = true; !places.empty(); is_first = false) {
    const auto curves =
        planned.run(nearly_sure, Purpose::scouting, is_first ? progress : held_at(1, progress));
    std::vector<std::size_t> next_places;
    PlannedJobs next_round;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const PlannedJobs::Entry& entry = planned.entries[i];
      const PilotResult& seen = results[places[i]] = result_of(curves[i].values);
      if (seen.walks_to_count || entry.plan.method == SimMethod::splitting) continue;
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

}  // namespace knightwalk
