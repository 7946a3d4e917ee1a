#pragma once

#include "exact/src/methods.hpp"
#include "knightwalk/model/layouts.hpp"

namespace knightwalk::exact_detail {

/// Adds up the curves that `solve(batch, progress, machine)` gives for each layout, by `add(sum,
/// value)`. Then it calls `finish(sum, layouts)` on each sum. The cost is that of one layout.
template <class Solve, class Add, class Finish>
[[nodiscard]] auto combine_layouts(const Batch& batch, const Progress& progress,
                                   const Machine& machine, Cost cost, Solve solve, Add add,
                                   Finish finish) {
  decltype(solve(batch, progress, machine)) sums;
  for_each_layout(batch, progress, machine, cost.seconds, cost.bytes, solve,
                  [&](auto curves) { add_curves(sums, std::move(curves), add); });
  for (auto& curve : sums) {
    for (auto& sum : curve.values) finish(sum, static_cast<double>(layouts_of(batch.board)));
  }
  return sums;
}

template <class Solve>
[[nodiscard]] Curves mean_over_layouts(const Batch& batch, const Progress& progress,
                                       const Machine& machine, Cost cost, Solve solve) {
  return combine_layouts(
      batch, progress, machine, cost, solve, [](Probability& sum, Probability one) { sum += one; },
      [](Probability& sum, double layouts) { sum /= layouts; });
}

}  // namespace knightwalk::exact_detail
