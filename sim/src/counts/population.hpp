#pragma once

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// simulate() for SimMethod::population.
[[nodiscard]] std::vector<Curve<Tally>> simulate_population(std::span<const SimJob> jobs,
                                                            const SimOptions& options,
                                                            const Progress& progress);

}  // namespace knightwalk
