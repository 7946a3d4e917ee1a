#pragma once

#include <functional>
#include <vector>

#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/probability.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/model/progress.hpp"
#include "window.hpp"

namespace knightwalk {

using Survival = Layer<Probability>;
/// Shown the table before and after each step.
using AfterStep = std::function<void(const Survival& before, const Survival& after)>;

[[nodiscard]] std::vector<Curve<Probability>> solve_by_table(const Batch& batch,
                                                             const Progress& progress,
                                                             const AfterStep& after_step = {});

}  // namespace knightwalk
