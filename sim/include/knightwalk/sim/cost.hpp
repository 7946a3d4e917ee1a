/// Rough costs of simulation, for refusing hopeless jobs, choosing budgets and showing progress.
/// They are the same on every machine, so a budget chosen by them is repeatable.
#pragma once

#include <cstdint>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/simulate.hpp"

namespace knightwalk {

/// On one core, right to within a factor of about five. Throws std::invalid_argument if the start
/// is not an open cell, or the steps are too many.
[[nodiscard]] double seconds_per_walk(const Problem& problem, SimMethod method);

/// Throws std::invalid_argument unless `walks` lies from 1 to kMaxWalks.
void require_walks(std::uint64_t walks);

/// Throws std::invalid_argument if that much work would take the machine longer than kMaxSeconds.
void require_simulation_time(double seconds_on_one_core, const Machine& machine);

}  // namespace knightwalk
