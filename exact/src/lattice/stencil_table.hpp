/// The table on a lattice, without a matrix. The cells are taken in lines along the last axis, and
/// on each line every move is one distance in memory, but near an end or a wall.
#pragma once

#include <array>
#include <vector>

#include "exact/src/methods.hpp"
#include "exact/src/simd/rows.hpp"
#include "exact/src/sparse/layers.hpp"

namespace knightwalk::exact_detail {

/// It holds what a step that ends on each cell is worth, after the hazards there. It computes only
/// the box that the batch's starts can reach in the steps that are left.
class StencilTable {
 public:
  /// The batch must outlive it.
  StencilTable(const Batch& batch, const Machine& machine, Question question);

  void step();

  /// For a start of the batch, which pays no toll for standing there.
  [[nodiscard]] Probability at(State state) const;
  [[nodiscard]] Probability mean() const;

 private:
  using Axes = std::array<int, 3>;

  /// The moves from a line, after the edges of the other two axes.
  struct LineMoves {
    Stencil stencil;
    /// Along the line.
    std::vector<int> shifts;
  };

  [[nodiscard]] double first_value(Cell cell) const;
  [[nodiscard]] std::vector<double> first_values() const;
  /// The mean of `worth(index)` over the moves from a cell.
  template <class Worth>
  [[nodiscard]] auto mean_over_moves(Cell cell, Worth worth) const;
  void set_moves(Axes line, LineMoves& moves) const;
  /// For a cell whose moves may pass an end of the line.
  template <class Value>
  [[nodiscard]] Value mean_near_an_end(const Value* cell, int place, const LineMoves& moves) const;
  template <class Value>
  void advance_run(const Value* before, Value* now, Axes first, int cells,
                   const LineMoves& moves) const;
  /// Applies the hazards, walls and targets of the cells from `first` up to `end`.
  template <class Value>
  void settle(Value* values, std::int64_t first, std::int64_t end) const;
  template <class Value>
  void advance(const Value* before, Value* now) const;

  const Batch* batch_;
  const Board* board_;
  Machine machine_;
  Question question_;
  Boundary edges_;
  /// A rectangle counts as a box of one by rows by columns.
  Axes size_;
  /// The greatest offset along each axis, and the box around the starts.
  Axes reach_;
  Axes first_start_;
  Axes last_start_;
  /// Whether a move from the cell may meet a wall that does not lose the piece.
  std::vector<bool> is_near_wall_;
  RowKernels kernels_;
  Layers layers_;
  std::int64_t step_ = 0;
};

[[nodiscard]] Cost stencil_cost(const Batch& batch);

}  // namespace knightwalk::exact_detail
