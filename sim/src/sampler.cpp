// A sampler from a user's function.
#include "knightwalk/sim/sampler.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/src/steppers/dispatch.hpp"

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
    if (tally->walks != block.walks || tally->survivors > tally->walks) {
      refuse_result(problem,
                    fmt::format("{} survivors of {} walks", tally->survivors, tally->walks),
                    fmt::format("return Tally{{walks, survivors}} with the {} that it was given",
                                counted(block.walks, "walk")));
    }
    return found.add_survivors(listed, tally->survivors);
  }
  const Probability estimate = std::get<Probability>(result);
  if (!(estimate.mantissa() >= 0 && std::isfinite(estimate.mantissa())))
    refuse_result(problem, to_string(estimate), "return a finite estimate that is not negative");
  found.estimates.resize(listed + 1);
  found.estimates[listed] = estimate;
}

}  // namespace

Sampler::Parts Sampler::parts_of(Function run, bool takes_any_model) {
  if (!run) return {};
  // All threads call the one function, rather than copies of it.
  const auto kernel = [shared = std::make_shared<const Function>(std::move(run))](
                          const Model& model, const Machine& /*machine*/) {
    return [shared, model](const Block& block, BlockResult& found) {
      const Steps& steps = *block.steps;
      for (std::size_t listed = 0; listed < steps.size(); ++listed) {
        block.progress(static_cast<double>(listed) / static_cast<double>(steps.size()));
        run_once(*shared, {model, block.start(), steps[listed]}, block, listed, found);
      }
    };
  };
  const auto cost = [](const Workload& work) {
    return Cost{SimMethod::reference->run->cost(work).seconds *
                static_cast<double>(work.batch->steps.size())};
  };
  const auto why_not_for = [takes_any_model](const Model& model) -> std::string {
    if (takes_any_model || sim_detail::is_plain_board(model)) return {};
    return "a function of a Problem is only for a plain rectangle, and one of a Case for any model";
  };
  return {kernel, cost, why_not_for};
}

}  // namespace knightwalk
