/// The built-in methods, and what turns a method that is written over a stepper into a Sampler.
#pragma once

#include <memory>
#include <stdexcept>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk::sim_detail {

[[nodiscard]] Estimator reference_method();
[[nodiscard]] Estimator walkers_method();
[[nodiscard]] Estimator antithetic_method();
[[nodiscard]] Estimator rosenbluth_method();
[[nodiscard]] Estimator fleming_viot_method();
[[nodiscard]] Estimator importance_method();
[[nodiscard]] Estimator population_method();
[[nodiscard]] Estimator stratified_method();
[[nodiscard]] Estimator splitting_method();
[[nodiscard]] Estimator mesh_method();

/// A sampler that answers each listed step on its own, at the cost of `reference` for each. All
/// threads call the one function, rather than copies of it.
[[nodiscard]] Sampler::Parts case_by_case(
    std::function<void(const Case&, const Block&, std::size_t listed, BlockResult&)> answer);

template <template <class> class Method, class S>
concept AppliesTo = requires {
  typename Method<S>;
};

/// A `Method<S>` is a kernel with a static cost(), whose first members are a pointer to the stepper
/// and a Machine. It does not apply to a stepper that its constraints rule out.
template <template <class> class Method>
[[nodiscard]] Sampler::Parts sampler_of() {
  const auto kernel = [](const Model& model, const Machine& machine) {
    return with_stepper(model, [&]<class S>() -> Kernel {
      if constexpr (AppliesTo<Method, S>) {
        const auto stepper = std::make_shared<const S>(model);
        return [stepper, method = Method<S>{stepper.get(), machine}](
                   const Block& block, BlockResult& found) mutable { method(block, found); };
      }
      throw std::logic_error("a method was run on a model that it does not apply to");
    });
  };
  const auto cost = [](const Workload& work) {
    return with_stepper(work.batch->model, [&]<class S>() {
      if constexpr (AppliesTo<Method, S>) return Method<S>::cost(work);
      return Cost();
    });
  };
  const auto why_not_for = [](const Model& model) {
    const bool applies = with_stepper(model, []<class S>() { return AppliesTo<Method, S>; });
    return applies ? "" : "it needs a list of all states, which this model does not have";
  };
  return {kernel, cost, why_not_for};
}

/// The loop of every method. It calls `step(steps_taken)` until the next of the `listed` steps, and
/// then `record(index)`. The first returns whether anything still moves, and the second whether
/// anything can still count.
void follow(const Block& block, std::span<const std::int64_t> listed, bool is_moving,
            const auto& step, const auto& record) {
  std::int64_t taken = 0;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    for (; is_moving && taken < listed[index]; ++taken) {
      if (taken % 256 == 255) block.progress(0);
      is_moving = step(taken);
    }
    if (!record(index)) return;
  }
}

}  // namespace knightwalk::sim_detail
