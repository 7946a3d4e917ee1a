/// A plain rectangle as an absorbing chain with whole weights, for the method markov and lifetimes.
#pragma once

#include <span>
#include <vector>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

/// A state for each representative that the batch's walks reach, and a last one for the lost.
/// States are numbered across the board's shorter side, so the matrix is a narrow band.
[[nodiscard]] Listing folded_listing(const BoardBatch& batch);

/// The weight that a state's edges lack of the total is that of being lost.
struct MoveGraph {
  struct Edge {
    int to;
    int weight;
  };
  std::vector<std::vector<Edge>> edges;
  std::int64_t total_weight = 1;

  /// The open states of a folded listing.
  [[nodiscard]] static MoveGraph of(const Chain& chain);

  [[nodiscard]] std::size_t states() const { return edges.size(); }
  /// Only the given states, which must ascend, numbered by their places. Edges to others are lost.
  [[nodiscard]] MoveGraph part(std::span<const int> kept) const;
};

/// The states of each group are in ascending order.
using Groups = std::vector<std::vector<int>>;

/// The strongly connected components. An edge never leads to a later one.
[[nodiscard]] Groups classes_of(const MoveGraph& chain);

/// The connected components, if the directions of the edges are ignored.
[[nodiscard]] Groups components_of(const MoveGraph& chain);

/// A multiple of every class's period, or kMaxSteps if that would be more.
[[nodiscard]] std::int64_t common_period(const MoveGraph& chain);

/// About how many steps a walk takes to cross the board and forget its start.
[[nodiscard]] double crossing_steps(const Board& board, const Moves& moves);

/// Whether each move has its opposite.
[[nodiscard]] bool can_retrace(const Moves& moves);

/// For each state, the largest eigenvalue among the classes that it reaches, to 14 digits.
[[nodiscard]] std::vector<double> decay_rates(const MoveGraph& chain);
/// It includes the moments and the medians.
[[nodiscard]] Cost decay_cost(const BoardBatch& batch);

}  // namespace knightwalk::exact_detail
