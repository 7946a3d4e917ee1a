#include "knightwalk/subjects/simulator.hpp"

#include <algorithm>

#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/estimate.hpp"

namespace knightwalk {

Simulator::Parts Simulator::one_by_one(std::string name,
                                       std::function<RunReply(const RunRequest&)> run) {
  return {std::move(name), [run = std::move(run)](const Requests& requests, const Take& take) {
            for (auto asked = requests(); asked && take(run(*asked));) asked = requests();
          }};
}

Simulator::Parts Simulator::one_by_one(std::string name,
                                       std::function<RunReply(const RunRequest&)> run,
                                       const Estimator& like) {
  Parts parts = one_by_one(std::move(name), std::move(run));
  parts.seconds = [like](const Case& problem, std::uint64_t walks) {
    return SimulationCost(problem).seconds(like, walks) *
           static_cast<double>(like.walks_are_per_run() ? like.budget.runs : 1);
  };
  return parts;
}

Simulator::Simulator(const Estimator& estimator, double confidence, const Machine& machine) {
  EstimateOptions options{
      .confidence = confidence, .machine = machine, .estimator = estimator, .survey_seconds = 0};
  parts_ = one_by_one(
      "the method " + estimator.name,
      [options](const RunRequest& asked) mutable {
        options.walks = asked.walks;
        options.seed = asked.seed;
        const Estimate found = estimate(asked.problem, options);
        // An interval that is not vouched for promises nothing.
        return RunReply{found.value,
                        found.interval ? std::optional(found.tally.survivors) : std::nullopt,
                        found.vouched ? std::optional(Band{found.low, found.high}) : std::nullopt};
      },
      estimator);
  parts_.admit = [noise = estimator.noise](const Cases& cases, std::optional<std::uint64_t> given,
                                           std::uint64_t usual) {
    for (const Grid& grid : cases.grids())
      usual = std::max(usual, noise->least_walks({grid.models.front(), {}, grid.steps.last()}));
    return given.value_or(usual);
  };
  if (is_built_in(estimator)) parts_.arguments = {{"method", estimator.name}};
  parts_.is_dependent = !estimator.counts_survivors();
}

}  // namespace knightwalk
