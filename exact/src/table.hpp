#pragma once

#include <functional>
#include <vector>

#include "exact/src/window.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

using Survival = Layer<Probability>;
/// Shown the table before and after each step.
using AfterStep = std::function<void(const Survival& before, const Survival& after)>;

[[nodiscard]] std::vector<Curve<Probability>> solve_by_table(const Batch& batch,
                                                             const Progress& progress,
                                                             const AfterStep& after_step = {});

}  // namespace knightwalk::exact_detail
