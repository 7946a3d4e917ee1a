/// How long walks last, for estimates of cost. No result depends on these figures, only budgets.
#pragma once

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk::sim_detail {

/// By diffusion with drift between the edges, and holes that are evenly scattered.
[[nodiscard]] WalkLength nominal_walk_length(const Problem& problem);

/// On the same board without its holes, which can only shorten a walk. A rare long move counts as
/// the one jump that it is.
[[nodiscard]] WalkLength open_walk_length(const Problem& problem);

/// By a pilot of a few milliseconds at most, whose walks are the same for every seed.
[[nodiscard]] WalkLength piloted_walk_length(const Problem& problem);

}  // namespace knightwalk::sim_detail
