#include "knightwalk/sim/route_survey.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/splitting.hpp"

namespace knightwalk {
namespace {

/// Whether the routes that the sample's walks may have missed could lift the truth above `high`.
bool needs_survey(const NoiseModel& noise, const Sample& sample, Probability high,
                  double confidence) {
  const double heaviest = noise.heaviest_unseen_walk();
  // Without a survivor, the interval is that of plain walks, which weigh 1.
  if (heaviest == 0 || high >= 1.0 || (sample.estimate.is_zero() && heaviest <= 1)) return false;
  // All walks miss a set of routes only if it is about this rare. Twice that leaves the interval
  // room for the error of those that were seen.
  const double rarity = -portable_log((1 - confidence) / 2) / static_cast<double>(sample.walks) /
                        static_cast<double>(sample.runs);
  return high < sample.estimate + std::min(1.0, 2 * heaviest * rarity);
}

/// Both visit every state, but splitting only those within reach of one start.
const Estimator& surveyor_for(const Model& model) {
  return estimator_of(SimMethod::mesh->why_not_for(model).empty() ? SimMethod::mesh
                                                                  : SimMethod::splitting);
}

}  // namespace

void RouteSurvey::add(const SimJob& job, const NoiseModel& noise, double most_seconds) {
  const auto decide = [&] {
    const Estimator& surveyor = surveyor_for(job.model);
    const bool can_survey = least_population(job.longest()) < kMaxWalks &&
                            SimulationCost(job).seconds(surveyor, kMaxWalks) <= most_seconds;
    return JobPlan{surveyor, kMaxWalks, can_survey ? 1U : 0U};
  };
  entries_.push_back({job, &noise,
                      most_seconds > 0 && noise.heaviest_unseen_walk() > 0 &&
                          planned(plan_, {"survey", fingerprint_of(job)}, decide).replicates > 0});
}

bool RouteSurvey::vouches_for(std::size_t job, std::size_t listed, const Sample& sample,
                              Probability high, double confidence) {
  const Entry& entry = entries_[job];
  if (!entry.noise->vouches_for(sample,
                                {entry.job.model, entry.job.start, entry.job.steps[listed]}))
    return false;
  if (!needs_survey(*entry.noise, sample, high, confidence)) return true;
  if (entry.can_survey && !entry.least) survey_around(job);
  return entry.least && (*entry.least)[listed] <= high;
}

/// One pass answers the later jobs of the same model too.
void RouteSurvey::survey_around(std::size_t job) {
  WorkRequest work{
      .estimator = &surveyor_for(entries_[job].job.model), .seed = 0, .machine = machine_};
  std::vector<Entry*> surveyed;
  for (std::size_t i = job; i < entries_.size() && entries_[i].job.model == entries_[job].job.model;
       ++i) {
    Entry& entry = entries_[i];
    if (!std::exchange(entry.can_survey, false)) continue;
    work.items.push_back({{entry.job.model, entry.job.start, entry.job.steps, kMaxWalks}});
    surveyed.push_back(&entry);
  }
  std::vector<std::optional<JobSamples>> found;
  try {
    found = run_work(std::move(work), local_executor(), progress_);
  } catch (const TooExpensive&) {
    return;  // The walks themselves fitted in memory, and their result still stands.
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Case problem = surveyed[i]->job.longest();
    const double error =
        6 * std::sqrt(splitting_difficulty(problem) / 1e18) + splitting_rounding(problem);
    std::vector<Probability>& least = surveyed[i]->least.emplace();
    for (std::size_t listed = 0; listed < surveyed[i]->job.steps.size(); ++listed)
      least.push_back(found[i].value()[listed].estimate * (1 - error));
  }
}

}  // namespace knightwalk
