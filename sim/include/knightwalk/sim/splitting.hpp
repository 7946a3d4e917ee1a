/// Simulation for any probability, however small.
///
/// Before each step every occupied cell is refilled to the whole population, and its walkers share
/// the weight that had arrived there. The weight that is left is an unbiased estimate. As each cell
/// keeps a weight of its own, one that holds 1e-300 of it is sampled as well as any other; the late
/// survivors of a drifting piece descend from such cells.
///
/// For ever, for times and for totals, each state's walkers are shared evenly among its
/// transitions, and weighted by their chances. For ever and for times they are drawn once, and
/// serve every visit to the state.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/stats/replicates.hpp"

namespace knightwalk {

/// One curve for each job, of `job.replicates` runs with its walks as the population. It is as
/// repeatable as simulate(), throws as that does, and ignores the method of the options.
[[nodiscard]] std::vector<Curve<Replicates>> simulate_by_splitting(std::span<const SimJob> jobs,
                                                                   const SimOptions& options = {},
                                                                   const Progress& progress = {});

/// By a time, splitting follows only so many of the states nearest its start, and leaves the weight
/// that goes further undecided.
inline constexpr double kMostStatesInTime = 400;

/// False if splitting is known to leave some of the model's states out of a run that lists them.
[[nodiscard]] bool can_split_whole(const Model& model, Horizon horizon);

/// The steps over the chance of the rarest move. On any board, the relative variance of one run is
/// at most exp(this / population) - 1. For a total it is the steps times the longest row, and for
/// ever twice the transitions, or with rates five times.
[[nodiscard]] double splitting_difficulty(const Case& problem);

/// A hundred times the difficulty. From here on, a run is nearly normal, and is 0 only if no walk
/// can survive.
[[nodiscard]] std::uint64_t least_population(const Case& problem);

/// A bound on the relative rounding error of a run.
[[nodiscard]] double splitting_rounding(const Case& problem);

}  // namespace knightwalk
