#include "knightwalk/subjects/simulator.hpp"

#include <algorithm>

#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "subjects/src/finished_run.hpp"

namespace knightwalk {

RunReply subjects_detail::finished_run(const Case& problem, const Sample& sample) {
  // A discount, or splitting, leaves a rest that is too small to follow.
  const Quantity& quantity = problem.quantity();
  const double of_a_step = quantity.is_total() && !quantity.reward().is_of_the_model()
                               ? quantity.reward().most() - quantity.reward().least()
                               : 0;
  if (sample.undecided.width() <= std::max<Probability>(abs(sample.estimate), of_a_step) * 1e-7)
    return {sample.estimate, sample.survivors};
  throw TooExpensive("the walks of the " + to_string(problem) + " are too long to follow",
                     "give a shorter horizon, or choose `method splitting`");
}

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
        Sample sample{.estimate = found.value, .undecided = found.undecided};
        if (found.interval) sample.survivors = found.tally.survivors;
        RunReply reply = subjects_detail::finished_run(asked.problem, sample);
        // An interval that is not vouched for promises nothing.
        if (found.vouched) reply.interval = {found.low, found.high};
        return reply;
      },
      estimator);
  parts_.admit = [noise = estimator.noise](const Cases& cases, std::optional<std::uint64_t> given,
                                           std::uint64_t usual) {
    for (const Grid& grid : cases.grids())
      usual = std::max(
          usual,
          noise->least_walks({grid.models.front(), {}, {grid.steps.longest(), grid.quantity}}));
    return given.value_or(usual);
  };
  if (is_built_in(estimator)) parts_.arguments = {{"method", estimator.name}};
  parts_.is_dependent = !estimator.counts_survivors();
}

}  // namespace knightwalk
