/// The kernels for totals, for times and for ever, which the built-in methods share.
#pragma once

#include <cstdint>

#include "knightwalk/sim/single_walk.hpp"
#include "sim/src/ever/ends.hpp"
#include "sim/src/ever/events.hpp"
#include "sim/src/ever/walk_sums.hpp"

namespace knightwalk::sim_detail {

/// A method's sampler for every question. `finite` keeps the probabilities after a number of steps,
/// so those are the same whether or not ever is listed too. `layered` takes the rest, and leaves
/// their slots alone.
[[nodiscard]] Sampler::Parts for_any_question(Sampler::Parts finite, const Sampler::Parts& layered);

// Splitting and mesh, in drawn_rows.cpp.

/// One that answers all starts lists every state for ever, so that no start depends on another.
[[nodiscard]] Sampler::Parts drawn_rows(bool answers_all_starts);
/// splitting_difficulty(), and how often a run rounds, for a case that has layers.
[[nodiscard]] double drawn_rows_difficulty(const Case& problem);
[[nodiscard]] double drawn_rows_roundings(const Case& problem);

// Plain walks, in long_walks.cpp.

[[nodiscard]] Sampler::Parts long_walks(bool takes_crowds);

/// For a case that has layers, on a model without layouts, from a start that is no mixture.
void add_long_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below,
                    WalkSums& sums);

/// A few walks to their end from any start, which are the same for every seed.
struct WalkPilot {
  /// Of a walk. A stay in a self-loop is one move.
  double moves = 0;
  /// Whether many walks would be cut off.
  bool is_too_long = false;
  bool suits_crowds = false;
  /// Whether some walk of a total was found never to end.
  bool may_last = false;
};
[[nodiscard]] WalkPilot walk_pilot(const Model& model, const Quantity& quantity);

/// About how many events a walk from the batch's first start has by its last time; 0 without times.
[[nodiscard]] double events_of_a_walk(const Batch& batch);

}  // namespace knightwalk::sim_detail
