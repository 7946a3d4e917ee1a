/// Any estimator on any model. Random traps and mixtures of starts are handled here, once for
/// all methods.
#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

/// The sampler's own kernel, or for an ensemble one that runs it on the layouts. Each walk takes a
/// layout at random, so a count stays binomial. A population goes to each layout in full. The
/// parts of a mixture are treated likewise. The estimator must outlive the kernel.
[[nodiscard]] Kernel kernel_of(const Estimator& estimator, const Model& model,
                               const Machine& machine);

/// Of that kernel.
[[nodiscard]] Cost kernel_cost(const Estimator& estimator, Workload work);

}  // namespace knightwalk::sim_detail
