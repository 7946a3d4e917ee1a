/// Any estimator on a board with random traps, whose value is the mean over its layouts.
#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

/// Each walk takes a layout at random, so a count stays binomial. A method whose runs have a
/// population gives all of it to each layout. The estimator must outlive the kernel.
[[nodiscard]] Kernel kernel_over_layouts(const Estimator& estimator, const Board& board,
                                         const Moves& moves, const Machine& machine);

/// Of that kernel, from the estimator's cost on one layout.
[[nodiscard]] RunCost cost_over_layouts(const Estimator& estimator, RunSize size);

[[nodiscard]] std::vector<Curve<Probability>> pass_over_layouts(
    const Pass& pass, std::vector<Curve<Probability>> (*run)(const Pass&),
    PassCost (*cost)(const Batch&));

}  // namespace knightwalk::sim_detail
