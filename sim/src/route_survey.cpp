#include "sim/src/route_survey.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/cost.hpp"
#include "sim/src/work.hpp"

namespace knightwalk::sim_detail {

bool needs_survey(const NoiseModel& noise, Probability estimate, Probability high,
                  std::uint64_t walks, double confidence) {
  const double heaviest = noise.heaviest_unseen_walk();
  // Without a survivor, the interval is that of plain walks, which weigh 1.
  if (heaviest == 0 || high >= 1.0 || (estimate.is_zero() && heaviest <= 1)) return false;
  // All walks miss a set of routes only if it is about this rare. Twice that leaves the interval
  // room for the error of those that were seen.
  const double rarity = -portable_log((1 - confidence) / 2) / static_cast<double>(walks);
  return high < estimate + std::min(1.0, 2 * heaviest * rarity);
}

std::vector<Survey> survey_routes(std::span<const SurveyJob> jobs, const Machine& machine,
                                  const Progress& progress) {
  const Estimator& mesh = estimator_of(kMeshMethod);
  WorkRequest work{.estimator = &mesh, .seed = 0, .machine = machine};
  std::vector<std::size_t> places;
  for (const SurveyJob& each : jobs) {
    const SimJob& job = each.job;
    if (least_population(job.longest()) >= kMaxWalks ||
        nominal_seconds(job.longest(), mesh, kMaxWalks) > each.most_seconds)
      continue;
    work.items.push_back({{job.board, job.moves, job.start, job.steps, kMaxWalks}});
    places.push_back(&each - jobs.data());
  }
  std::vector<std::optional<JobSamples>> found;
  try {
    if (!places.empty()) found = run_work(std::move(work), local_executor(), progress);
  } catch (const TooExpensive&) {
    found.clear();  // The walks themselves fitted in memory, and their result still stands.
  }
  std::vector<Survey> surveys(jobs.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const SimJob& job = jobs[places[i]].job;
    const double error = 6 * std::sqrt(splitting_difficulty(job.longest()) / 1e18) +
                         splitting_rounding(job.longest());
    for (std::size_t listed = 0; listed < job.steps.size(); ++listed)
      surveys[places[i]].push_back(found[i].value()[listed].estimate * (1 - error));
  }
  return surveys;
}

}  // namespace knightwalk::sim_detail
