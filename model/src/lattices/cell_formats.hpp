/// The readers of each format that has a number for each cell. They throw BadInput.
#pragma once

#include <vector>

#include "knightwalk/base/lines.hpp"
#include "knightwalk/model/board_matrix.hpp"

namespace knightwalk::model_detail {

struct CellMatrix {
  /// These add the next cell in reading order.
  void add(double value, bool is_blocked = false);
  void add(std::string_view field);

  const CellSink* sink;
  std::vector<std::int64_t> shape{};
  std::vector<bool> blocked{};
};

/// Where a board is given, it shows whether empty fields were cells.
void read_text_matrix(Lines& lines, const std::optional<Board>& board, CellMatrix& matrix);

/// Whether the line belongs to a raster's header.
[[nodiscard]] bool is_raster_key(std::string_view line);
void read_raster(Lines& lines, CellMatrix& matrix);

}  // namespace knightwalk::model_detail
