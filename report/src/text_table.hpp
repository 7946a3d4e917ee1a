#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "knightwalk/model/grid.hpp"

namespace knightwalk {

/// Cases in aligned columns: board, start and steps, and then the caller's. The widths are fixed
/// beforehand, so that rows can be written as they come.
class TextTable {
 public:
  enum class Align { left, right };
  struct Column {
    std::string heading;
    std::size_t width = 0;
    Align align = Align::left;
  };

  /// Without the columns of a case.
  TextTable(std::ostream& out, std::vector<Column> columns);
  TextTable(std::ostream& out, const Grid& grid, const std::vector<Column>& columns);

  void add(const std::vector<std::string>& cells);
  void add(const Problem& problem, std::vector<std::string> cells);
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  void write_row(const std::vector<std::string>& cells);

  std::ostream* out_;
  std::vector<Column> columns_;
  std::uint64_t rows_ = 0;
};

/// The length of the longest board's name.
[[nodiscard]] std::size_t widest_board(const Grid& grid);

}  // namespace knightwalk
