#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "knightwalk/exact/distribution.hpp"

namespace knightwalk::report_detail {

/// A rectangle of cells in one layer. Both corners are included.
struct Area {
  Cell first;
  Cell last;
};

[[nodiscard]] Area whole_area(const Board& board);
/// The whole of a board of up to `small_side` cells a side, and of a larger one the part reached.
[[nodiscard]] Area area_to_draw(const Distribution& found, int small_side);

/// An area of a board as a table, with its row and column numbers, and '#' for blocked cells.
class BoardPicture {
 public:
  BoardPicture(std::ostream& out, Board board, Area area);

  /// Cells must come in reading order. An open one that is skipped shows as '.'.
  void add(Cell cell, std::string text);
  void finish();

 private:
  void fill_up_to(Cell cell);
  void push(std::string text);
  void write_rows();

  std::ostream* out_;
  Board board_;
  Cell first_;
  Cell last_;
  Cell next_;
  int rows_written_ = 0;
  std::size_t width_ = std::to_string(last_.col).size();
  std::vector<std::string> buffered_;
};

}  // namespace knightwalk::report_detail
