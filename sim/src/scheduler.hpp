#pragma once

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// simulate() for the methods that take walks in blocks: reference and walkers.
[[nodiscard]] std::vector<Curve<Tally>> simulate_in_blocks(std::span<const SimJob> jobs,
                                                           const SimOptions& options,
                                                           const Progress& progress);

}  // namespace knightwalk
