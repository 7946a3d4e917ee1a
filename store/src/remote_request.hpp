#pragma once

#include <span>
#include <string>
#include <vector>

#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// Does the jobs here. Each result is encoded, as a store holds it. A job of splitting is one run.
[[nodiscard]] std::vector<std::string> results_of(std::span<const SimJob> jobs,
                                                  const SimOptions& options,
                                                  const Progress& progress);

/// The same as text for carry_out_order(), whose reply has a line for each job.
[[nodiscard]] std::string order_for(std::span<const SimJob> jobs, const SimOptions& options);

}  // namespace knightwalk
