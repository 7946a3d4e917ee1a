/// A lattice as lines of cells along its last axis, and the box that walks can reach in it.
#pragma once

#include <array>

#include "exact/src/lattice/lattice.hpp"

namespace knightwalk::exact_detail {

using Axes = std::array<int, 3>;

[[nodiscard]] inline Axes axes_of(const Board& board, Cell cell, int for_a_rectangle = 0) {
  return board.dimensions() == 3 ? Axes{cell.row, cell.col, cell.layer}
                                 : Axes{cell.row, for_a_rectangle, cell.col};
}

[[nodiscard]] inline Axes axes_of(const Board& board, const Move& move) {
  return axes_of(board, Cell{move.rows, move.cols, move.layers});
}

[[nodiscard]] inline std::array<Boundary, 3> axes_of(const Board& board, Edges edges) {
  if (board.dimensions() == 3) return {edges.rows, edges.cols, edges.layers};
  return {edges.rows, Boundary::lose, edges.cols};
}

[[nodiscard]] inline Cell cell_on(const Board& board, Axes place) {
  return board.dimensions() == 3 ? Cell{place[0], place[1], place[2]} : Cell{place[0], place[2]};
}

/// Coordinates on an axis, which may run past its end and come in again at 0.
struct Extent {
  int first;
  int count;
};

/// The part of the board that a batch's walks can reach. A rectangle counts as a box of rows by one
/// by columns.
struct Cone {
  explicit Cone(const BoardBatch& batch)
      : edges(axes_of(batch.board, batch.board.lattice().edges)),
        size(axes_of(batch.board,
                     Cell{batch.board.rows(), batch.board.cols(), batch.board.layers()}, 1)),
        first_start(size) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const Move& move : batch.moves.list())
        reach[axis] = std::max(reach[axis], std::abs(axes_of(batch.board, move)[axis]));
      for (const Start& start : batch.starts) {
        const int place = axes_of(batch.board, start.cell())[axis];
        first_start[axis] = start.is_uniform() ? 0 : std::min(first_start[axis], place);
        last_start[axis] = start.is_uniform() ? size[axis] - 1 : std::max(last_start[axis], place);
      }
    }
  }

  [[nodiscard]] std::array<Extent, 3> within(std::int64_t steps) const {
    std::array<Extent, 3> box{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto margin = static_cast<int>(std::min<std::int64_t>(steps * reach[axis], size[axis]));
      int first = first_start[axis] - margin;
      int end = last_start[axis] + margin + 1;
      if (edges[axis] != Boundary::wrap) {
        first = std::max(first, 0);
        end = std::min(end, size[axis]);
      }
      box[axis] = end - first < size[axis]
                      ? Extent{along(first, size[axis], edges[axis]), end - first}
                      : Extent{0, size[axis]};
    }
    return box;
  }

  [[nodiscard]] double cells_within(double steps) const {
    const std::array<Extent, 3> box = within(static_cast<std::int64_t>(steps));
    return static_cast<double>(box[0].count) * box[1].count * box[2].count;
  }

  std::array<Boundary, 3> edges;
  Axes size;
  /// The box around the starts, and the greatest offset along each axis.
  Axes first_start;
  Axes last_start{};
  Axes reach{};
};

}  // namespace knightwalk::exact_detail
