#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

/// A rectangle of a board as a table, with its row and column numbers, and '#' for blocked cells.
class BoardPicture {
 public:
  /// From `first` to `last`, both included.
  BoardPicture(std::ostream& out, Board board, Cell first, Cell last);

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
  std::size_t width_ = 0;
  std::vector<std::string> waiting_;
};

}  // namespace knightwalk
