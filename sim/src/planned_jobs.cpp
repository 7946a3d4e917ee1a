#include "sim/src/planned_jobs.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/sim/splitting.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

Estimate from_tally(Tally tally, SimMethod method, const EstimateOptions& options) {
  if (tally.walks == 0) return {};
  IntervalMethod interval = options.interval.value_or(IntervalMethod::clopper_pearson);
  const bool all_alike = tally.survivors == 0 || tally.survivors == tally.walks;
  if (all_alike && interval == IntervalMethod::wald) interval = IntervalMethod::clopper_pearson;
  const Interval ends = confidence_interval(tally, options.confidence, interval);
  return {method, tally, 0, tally.estimate(), ends.low, ends.high, interval};
}

Estimate from_replicates(const Replicates& runs, const Problem& problem, std::uint64_t population,
                         double t, double confidence) {
  if (runs.count() == 0) return {};
  Estimate found{.method = SimMethod::splitting,
                 .tally = {population, 0},
                 .replicates = runs.count(),
                 .value = runs.mean(),
                 .low = 0.0,
                 .high = 1.0,
                 .interval = std::nullopt};
  if (found.value.is_zero()) {
    found.high = confidence_interval(found.tally, confidence).high;
    return found;
  }
  // Replicates can tie, or all round to 1, and would then claim certainty. So one walker of the
  // rarest move is added to their spread, and the rounding to the result.
  const double one_walker = splitting_difficulty({problem.board, problem.moves, problem.start, 1}) /
                            static_cast<double>(population);
  const double error = runs.relative_standard_error();
  const double reach =
      t * std::sqrt(error * error + one_walker * one_walker / static_cast<double>(runs.count())) +
      splitting_rounding(problem);
  found.low = found.value * std::max(0.0, 1 - reach);
  found.high = std::min<Probability>(found.value * (1 + reach), 1.0);
  return found;
}

std::vector<Curve<Estimate>> run_method(std::span<const SimJob> jobs, const SimOptions& how,
                                        const EstimateOptions& options, const Progress& progress) {
  std::vector<Curve<Estimate>> curves;
  curves.reserve(jobs.size());
  if (how.method != SimMethod::splitting) {
    for (const Curve<Tally>& tallies : simulate(jobs, how, progress)) {
      curves.push_back({tallies.steps});
      std::transform(tallies.values.begin(), tallies.values.end(), curves.back().values.begin(),
                     [&](Tally tally) { return from_tally(tally, how.method, options); });
    }
    return curves;
  }
  for (const Curve<Replicates>& runs : simulate_by_splitting(jobs, how, progress)) {
    const SimJob& job = jobs[curves.size()];
    const double t = student_deviate((1 - options.confidence) / 2, job.replicates - 1);
    curves.push_back({runs.steps});
    for (std::size_t i = 0; i < runs.values.size(); ++i) {
      curves.back().values[i] =
          from_replicates(runs.values[i], {job.board, job.moves, job.start, job.steps[i]},
                          job.walks, t, options.confidence);
    }
  }
  return curves;
}

}  // namespace

Estimate estimate_from(const Replicates& runs, const Problem& problem, std::uint64_t population,
                       double confidence) {
  return from_replicates(runs, problem, population,
                         student_deviate((1 - confidence) / 2, runs.count() - 1), confidence);
}

double PlannedJobs::seconds() const {
  double sum = 0;
  for (const Entry& entry : entries) sum += seconds_of(entry.cost, entry.plan);
  return sum;
}

std::vector<Curve<Estimate>> PlannedJobs::run(const EstimateOptions& options, Purpose purpose,
                                              const Progress& progress) const {
  std::vector<Curve<Estimate>> curves(entries.size(), {Steps{0}, {}});
  Stages stages(progress, progress ? seconds() : 1);
  for (const auto& method : kSimMethods) {
    std::vector<std::size_t> places;
    std::vector<SimJob> group;
    double group_seconds = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Entry& entry = entries[i];
      if (entry.plan.method != method.value) continue;
      places.push_back(i);
      group.push_back(entry.job);
      group.back().walks = entry.plan.walks;
      group.back().replicates = entry.plan.replicates;
      if (progress) group_seconds += seconds_of(entry.cost, entry.plan);
    }
    if (group.empty()) continue;
    const SimOptions how{.method = method.value,
                         .seed = options.seed,
                         .replicate = static_cast<std::uint64_t>(purpose),
                         .machine = options.machine,
                         .dispatcher = options.dispatcher,
                         .is_pilot = purpose != Purpose::result};
    auto found = run_method(group, how, options, stages.next(group_seconds));
    for (std::size_t i = 0; i < places.size(); ++i) curves[places[i]] = std::move(found[i]);
  }
  return curves;
}

}  // namespace knightwalk
