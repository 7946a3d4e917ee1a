/// Sequential importance sampling: walks that avoid being lost, and carry a weight to make up for
/// it.
#pragma once

#include <optional>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/weighted/proposal.hpp"

namespace knightwalk::sim_detail {

/// A kernel that gives the mean of the weights, and of their squares.
class WeightedWalks {
 public:
  enum class Steering { legal_moves, guide };

  WeightedWalks(Board board, Moves moves, Steering steering);

  void operator()(const Block& block, BlockResult& found);

 private:
  /// Adds the weights of one group of walks to the listed steps from `first` up to `end`.
  void walk(const Block& block, std::uint64_t group, std::size_t first, std::size_t end,
            BlockResult& found);

  Board board_;
  Moves moves_;
  Steering steering_;
  std::optional<Proposal> proposal_;
};

/// Of a run, without its guide.
[[nodiscard]] double weighted_walk_seconds(const RunSize& size);

}  // namespace knightwalk::sim_detail
