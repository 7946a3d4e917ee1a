/// Rough costs of simulation, for refusing hopeless jobs, choosing budgets and showing progress.
/// They are the same on every machine, so a budget chosen by them is repeatable.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// Of one run on one core, right to within a factor of about five. Throws std::invalid_argument if
/// the start is not an open cell, or the steps or walks are past their limits.
[[nodiscard]] double simulation_seconds(const Problem& problem, SimMethod method,
                                        std::uint64_t walks);

/// The same for each job. Also throws if together they would take too long or too much memory.
[[nodiscard]] std::vector<double> checked_seconds(std::span<const SimJob> jobs,
                                                  const SimOptions& options, SimMethod method);

/// Throws std::invalid_argument if that much work would take the machine longer than kMaxSeconds.
void require_simulation_time(double seconds_on_one_core, SimMethod method, const Machine& machine);

/// The largest of 1, 2, 5, 10, 20 and so on that is not above `walks`, from 1 to kMaxWalks.
[[nodiscard]] std::uint64_t round_budget(double walks);

}  // namespace knightwalk
