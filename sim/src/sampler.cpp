// A sampler from a user's function.
#include "knightwalk/sim/sampler.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/src/methods/methods.hpp"

namespace knightwalk {
namespace {

[[noreturn]] void refuse_result(const Case& problem, std::string_view result,
                                std::string_view remedy) {
  throw BadInput(
      fmt::format("the estimator returned {} for the {}; {}", result, to_string(problem), remedy));
}

/// Adds what one call of `run` returns to the listed step with that index.
void run_once(const Sampler::Function& run, const Case& problem, const Block& block,
              std::size_t listed, BlockResult& found) {
  Stream random(block.key);
  const std::variant<Tally, Probability> result = run(problem, block.walks, random);
  if (const Tally* const tally = std::get_if<Tally>(&result)) {
    if (problem.quantity().is_total())
      refuse_result(problem, "a count", "return the mean total of the walks");
    if (tally->walks != block.walks || tally->survivors > tally->walks) {
      refuse_result(problem,
                    fmt::format("{} survivors of {} walks", tally->survivors, tally->walks),
                    fmt::format("return Tally{{walks, survivors}} with the {} that it was given",
                                counted(block.walks, "walk")));
    }
    return found.add_survivors(listed, tally->survivors);
  }
  const Probability estimate = std::get<Probability>(result);
  const Quantity& quantity = problem.quantity();
  if (!quantity.is_total() && !(estimate >= 0.0 && estimate.is_finite()))
    refuse_result(problem, to_string(estimate), "return a finite estimate that is not negative");
  const bool may_be_endless = problem.horizon().is_ever() && quantity.discount() == 0;
  if (!estimate.is_finite() && !(may_be_endless && estimate > 0.0))
    refuse_result(problem, to_string(estimate),
                  "return a finite mean, unless a walk may never end");
  found.estimates.resize(listed + 1);
  found.estimates[listed] = estimate;
}

}  // namespace

Sampler::Parts sim_detail::case_by_case(
    std::function<void(const Case&, const Block&, std::size_t, BlockResult&)> answer) {
  const auto kernel = [shared = std::make_shared<const decltype(answer)>(std::move(answer))](
                          const Model& model, const Machine& /*machine*/) {
    return [shared, model](const Block& block, BlockResult& found) {
      const Steps& steps = *block.steps;
      for (std::size_t listed = 0; listed < steps.size(); ++listed) {
        block.progress(static_cast<double>(listed) / static_cast<double>(steps.size()));
        (*shared)({model, block.start(), {steps.horizon(listed), block.quantity}}, block, listed,
                  found);
      }
    };
  };
  const auto cost = [](const Workload& work) {
    return Cost{SimMethod::reference->run->cost(work).seconds *
                static_cast<double>(work.batch->steps.size())};
  };
  return {.kernel = kernel, .cost = cost, .takes_any_question = true};
}

Sampler::Parts Sampler::parts_of(Function run, bool takes_a_case) {
  if (!run) return {};
  Parts parts = sim_detail::case_by_case(std::bind_front(run_once, std::move(run)));
  parts.takes_any_question = takes_a_case;
  parts.why_not_for = [takes_a_case](const Model& model) -> std::string {
    if (takes_a_case || sim_detail::is_plain_board(model)) return {};
    return "a function of a Problem is only for a plain rectangle, and one of a Case for any model";
  };
  return parts;
}

}  // namespace knightwalk
