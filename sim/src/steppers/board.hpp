/// The stepper of a plain board. Every move adds a constant to a cell, so each of its roles is
/// faster than one that reads rows.
#pragma once

#include "knightwalk/model/kinds.hpp"
#include "sim/src/sliced/crowd.hpp"
#include "sim/src/steppers/board_counts.hpp"
#include "sim/src/steppers/board_weights.hpp"
#include "sim/src/steppers/cell_walk.hpp"

namespace knightwalk::sim_detail {

class BoardStepper {
 public:
  /// Always an open cell. The roles find for themselves which moves are lost.
  using Position = Cell;
  using Walk = CellWalk;
  using Crowd = SlicedCrowd;
  using RestartingCrowd = RestartingSlicedCrowd;
  using WeightedCrowd = BoardWeightedCrowd;
  using Spread = BoardSpread;
  using Slots = PagedSlots<BoardStepper>;
  using Mesh = BoardMesh;

  struct Starts {
    const Board* board = nullptr;
    Start start{};

    [[nodiscard]] std::size_t size() const { return start.is_uniform() ? board->open_cells() : 1; }
    Cell operator[](std::size_t index) const {
      return start.is_uniform() ? board->open_cell(static_cast<std::int64_t>(index)) : start.cell();
    }
  };

  explicit BoardStepper(const Model& model)
      : model_(model), board_(model.geometry()->board), moves_(model.geometry()->moves) {}

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const Moves& moves() const { return moves_; }
  static bool has_targets() { return false; }
  static Fate fate(Cell /*cell*/) { return Fate::goes_on; }
  [[nodiscard]] Starts starts(const Start& start) const { return {&board_, start}; }
  [[nodiscard]] std::size_t states() const { return board_.cells(); }
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return cell.row * board_.cols() + cell.col;
  }

  static double states_within(const Model& model, const Start& start, std::int64_t steps) {
    return BoardReach(model.geometry()->board, model.geometry()->moves, {&start, 1})
        .cells_within(steps);
  }
  static bool is_serial(const Model& /*model*/) { return false; }

 private:
  Model model_;
  Board board_;
  Moves moves_;
};

/// The first start of work on a board, at its last step.
[[nodiscard]] inline Problem longest_problem(const Workload& work) {
  const BoardModel& plain = *work.batch->model.geometry();
  return {plain.board, plain.moves, work.start(), static_cast<std::int64_t>(work.steps())};
}

}  // namespace knightwalk::sim_detail
