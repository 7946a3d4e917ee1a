/// A number for each cell of a board, as NumPy, R, spreadsheets and GIS programs save them: a
/// matrix in text, a .npy array, or an Esri ASCII raster, whose NODATA cells are blocked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

/// What the numbers are, and where they go.
struct CellSink {
  /// In the singular, for messages.
  std::string_view noun{};
  /// Gets each cell in reading order, with 0 for one without data. It checks the value's range, and
  /// a BadInput that it throws gets the line.
  std::function<void(std::int64_t index, double value)> take{};
  /// A greater number in the first row can only be a heading.
  double most = 1e308;
};

/// These return `board`, or else a board of the matrix's shape, with any cells without data
/// blocked. Bad input throws BadInput with its line.
[[nodiscard]] Board read_board_matrix(const std::filesystem::path& path,
                                      const std::optional<Board>& board, const CellSink& sink);
[[nodiscard]] Board parse_board_matrix(std::string_view bytes, const std::optional<Board>& board,
                                       const CellSink& sink);

}  // namespace knightwalk
