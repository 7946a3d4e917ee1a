#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "report/src/board_picture.hpp"
#include "report/src/web/heat_map.hpp"

namespace knightwalk::report_detail {

/// An area of a board, cut into square tiles that each pool some cells.
class Tiling {
 public:
  Tiling(Area area, int most_per_side)
      : area_(area),
        side_(1 + std::max(area.last.row - area.first.row, area.last.col - area.first.col) /
                      most_per_side) {
    if (side_ > 1) side_ += side_ % 2;  // A tile of odd side would favour one square colour.
  }

  /// The layer of a box in which the problem starts, or else its middle one.
  [[nodiscard]] static Tiling of_slice(const Problem& problem, int most_per_side) {
    Area area = whole_area(problem.board);
    area.first.layer = area.last.layer =
        problem.start.is_uniform() ? problem.board.layers() / 2 : problem.start.cell().layer;
    return {area, most_per_side};
  }

  [[nodiscard]] int side() const { return side_; }
  [[nodiscard]] int layer() const { return area_.first.layer; }
  [[nodiscard]] std::size_t tiles() const { return rows() * cols(); }
  [[nodiscard]] std::size_t tile_of(Cell cell) const {
    return (cell.row - area_.first.row) / side_ * cols() + (cell.col - area_.first.col) / side_;
  }
  [[nodiscard]] Cell first_cell(std::size_t tile) const {
    return {area_.first.row + static_cast<int>(tile / cols()) * side_,
            area_.first.col + static_cast<int>(tile % cols()) * side_, layer()};
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (int row = area_.first.row; row <= area_.last.row; ++row) {
      for (int col = area_.first.col; col <= area_.last.col; ++col) visit(Cell{row, col, layer()});
    }
  }

  /// Without tiles, but with its rows and columns named.
  [[nodiscard]] HeatMap blank_map() const {
    HeatMap map{.rows = {"row", {}}, .cols = {"column", {}}, .has_square_tiles = true};
    for (std::size_t row = 0; row < rows(); ++row)
      map.rows.names.push_back(std::to_string(first_cell(row * cols()).row));
    for (std::size_t col = 0; col < cols(); ++col)
      map.cols.names.push_back(std::to_string(first_cell(col).col));
    return map;
  }

  /// A sentence for a caption, with a space before it. `what` is what a tile shows of its cells.
  [[nodiscard]] std::string pooling_text(std::string_view what) const {
    return side_ == 1
               ? ""
               : fmt::format(" A tile shows the {0} of {1}x{1} cells, and is named by its first.",
                             what, side_);
  }

 private:
  [[nodiscard]] std::size_t rows() const { return (area_.last.row - area_.first.row) / side_ + 1; }
  [[nodiscard]] std::size_t cols() const { return (area_.last.col - area_.first.col) / side_ + 1; }

  Area area_;
  int side_;
};

}  // namespace knightwalk::report_detail
