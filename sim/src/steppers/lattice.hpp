/// The stepper of a board with lattice rules or targets.
#pragma once

#include <optional>
#include <vector>

#include "sim/src/steppers/cell_walk.hpp"
#include "sim/src/steppers/listed.hpp"

namespace knightwalk::sim_detail {

/// What lets walkers go in rounds of a few steps. A walker that cannot meet an edge, a wall, a
/// hazard or a target within a round takes all its steps in one draw.
struct LatticeRounds {
  LatticeRounds(const Board& board, const Moves& moves);

  int steps = 1;
  /// What a round, and a step, add to a cell's index, once for each equally likely draw. They are
  /// empty where no cell can use them, or the weights are too large.
  std::vector<std::int32_t> round_offsets;
  std::vector<std::int32_t> step_offsets;
  /// For each cell.
  std::vector<std::uint8_t> flags;
};

class LatticeStepper;

class LatticeCrowd {
 public:
  /// So many fit the first cache.
  static constexpr std::uint64_t kMostWalks = 2048;

  LatticeCrowd(const LatticeStepper& stepper, const Machine& machine);

  Census begin(const Block& block, std::uint64_t group, std::size_t walks);
  Census step();

  static Cost cost(const Workload& work);

 private:
  /// Moves the walkers that are free to the end of the round, and sets the others apart.
  void begin_round();

  const LatticeStepper* stepper_;
  /// Among conductances no two cells draw alike, so these take all the steps.
  std::optional<AliasCrowd<LatticeStepper>> by_rows_;
  const LatticeRounds* rounds_ = nullptr;
  RandomWords random_{{}};
  int steps_left_in_round_ = 0;
  /// The indices of the walkers' cells. Those that are near something step one by one.
  std::vector<State> free_;
  std::vector<State> near_;
  std::size_t free_count_ = 0;
  std::size_t near_count_ = 0;
};

/// It has a state for each cell, and then one for the lost.
class LatticeStepper : public ListedStepper<LatticeStepper> {
 public:
  struct RowSpace {
    std::vector<State> to;
    std::vector<double> weights;
  };
  using Walk = CellWalk;
  using Crowd = LatticeCrowd;

  explicit LatticeStepper(const Model& model);

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const Moves& moves() const { return moves_; }
  [[nodiscard]] Fate arrival(State state) const { return fate(state); }
  [[nodiscard]] Chain::Row row(State state, RowSpace& space) const;
  [[nodiscard]] ListedStarts starts(const Start& start) const {
    if (!start.is_uniform()) return ListedStarts(beginning_on(board_.index_of(start.cell())));
    return uniform_starts([&](State state) { return fate(state) != Fate::fails; });
  }
  [[nodiscard]] const LatticeRounds& rounds() const {
    return rounds_.get([&] { return LatticeRounds(board_, moves_); });
  }

  static double states_within(const Model& model, const Start& start, std::int64_t steps);

 private:
  Board board_;
  Moves moves_;
  Lazy<LatticeRounds> rounds_;
};

}  // namespace knightwalk::sim_detail
