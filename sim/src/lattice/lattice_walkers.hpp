/// Walkers on a lattice, in a byte for each cell.
///
/// They go in rounds of a few steps. A walker that cannot meet an edge, a wall, a hazard or a
/// target within a round takes all its steps in one draw. The others take them one by one.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/counts/random_words.hpp"

namespace knightwalk::sim_detail {

class LatticeWalkers {
 public:
  LatticeWalkers(Board board, Moves moves);

  /// Each walk begins on any of `starts`.
  void count(const Block& block, std::span<const State> starts, BlockResult& found) const;

 private:
  /// Walkers that go together, as the indices of their cells.
  struct Group {
    std::vector<State> free;
    std::vector<State> near;
    std::size_t free_count = 0;
    std::size_t near_count = 0;
    std::uint64_t succeeded = 0;
  };

  void mark_inner(std::uint8_t flag, int steps);
  /// Takes the flag from each cell that leads to a cell with `cause` by one of the offsets.
  void unmark_around(std::uint8_t cause, std::span<const std::int32_t> offsets, std::uint8_t flag);
  [[nodiscard]] Group group_on(std::span<const State> starts, std::size_t walkers,
                               RandomWords& random) const;
  void begin_round(Group& group, RandomWords& random) const;
  void step_near(Group& group, RandomWords& random) const;

  Board board_;
  Moves moves_;
  int round_steps_ = 1;
  /// What a round, and a step, add to a cell's index, once for each equally likely draw. They are
  /// empty where no cell can use them, or the weights are too large.
  std::vector<std::int32_t> round_offsets_;
  std::vector<std::int32_t> step_offsets_;
  std::vector<std::uint8_t> flags_;
};

}  // namespace knightwalk::sim_detail
