#include "knightwalk/sim/route_survey.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/estimate/planning.hpp"

namespace knightwalk {

using namespace sim_detail;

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

bool sim_detail::is_left_open(const Sample& sample, Band interval) {
  const Probability width = sample.undecided.width();
  if (!width.is_finite()) return true;
  if (width <= std::max(abs(sample.estimate), sample.scale) * 1e-3) return false;
  return !interval.low.is_finite() || !interval.high.is_finite() ||
         width * 2.0 > interval.high - interval.low;
}

void RouteSurvey::add(const SimJob& job, const NoiseModel& noise, double most_seconds) {
  const auto decide = [&] {
    const Estimator& surveyor = surveyor_for(job.model);
    const bool can_survey = least_population(job.longest()) < kMaxWalks &&
                            SimulationCost(job).seconds(surveyor, kMaxWalks) <= most_seconds;
    return JobPlan{surveyor, kMaxWalks, can_survey ? 1U : 0U};
  };
  entries_.push_back({job, &noise,
                      most_seconds > 0 && noise.may_miss_routes(job.longest()) &&
                          planned(plan_, {"survey", fingerprint_of(job)}, decide).replicates > 0});
}

std::string_view RouteSurvey::doubt(std::size_t job, std::size_t listed, const Sample& sample,
                                    Band interval, double confidence) {
  const Entry& entry = entries_[job];
  const Case problem = entry.job.longest().until(entry.job.steps.horizon(listed));
  const bool is_total = problem.quantity().is_total();
  if (!entry.noise->vouches_for(sample, problem))
    return "too few walks carry the estimate; take more `walks`, or `method splitting`";
  if (is_left_open(sample, interval))
    return entry.noise->has_population() ? kWeightLeftOpen : kWalksLeftOpen;
  if (!entry.noise->may_miss_routes(problem) || !sample.estimate.is_finite()) return {};
  if (!is_total && !needs_survey(*entry.noise, sample, interval.high, confidence)) return {};
  if (entry.can_survey) survey_around(job);
  if (entry.worth.empty() || !entry.worth[listed]) {
    return "the interval assumes that no rare excursion holds much of the mean, and the model is "
           "too large to survey for one; give a finite `steps` or `until`, or a `discount`";
  }
  const Band worth = *entry.worth[listed];
  if (worth.low <= interval.high && (!is_total || worth.high >= interval.low)) return {};
  return "a survey of all states found a mean outside the interval, so the walks missed a rare "
         "excursion; `method splitting` misses none";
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
    work.items.push_back(
        {{entry.job.model, entry.job.start, entry.job.steps, kMaxWalks, 1, entry.job.quantity}});
    surveyed.push_back(&entry);
  }
  std::vector<std::optional<JobSamples>> found;
  try {
    found = run_work(std::move(work), local_executor(), progress_);
  } catch (const TooExpensive&) {
    return;  // The walks themselves fitted in memory, and their result still stands.
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const SimJob& own = surveyed[i]->job;
    for (std::size_t listed = 0; listed < own.steps.size(); ++listed) {
      const Case problem = own.longest().until(own.steps.horizon(listed));
      const double error =
          6 * std::sqrt(splitting_difficulty(problem) / 1e18) + splitting_rounding(problem);
      const Sample sample = found[i].value()[listed];
      const Band worth = around(sample, std::max(abs(sample.estimate), sample.scale) * error);
      surveyed[i]->worth.push_back(is_left_open(sample, worth) ? std::nullopt
                                                               : std::optional(worth));
    }
  }
}

}  // namespace knightwalk
