#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

/// The estimator's own kernel, or one that calls its `run` for each listed step count. That one
/// throws BadInput for a result that can be no count or estimate.
[[nodiscard]] Kernel kernel_of(const Estimator& estimator, const Board& board, const Moves& moves,
                               const Machine& machine);

}  // namespace knightwalk::sim_detail
