/// Boards drawn as text: one line a row, '.' open and '#' blocked.
///
/// Spaces, separators and quotes between cells, blank lines, any line ending, a byte-order mark and
/// UTF-16 are all accepted. Anything else throws std::invalid_argument, naming the line.
#pragma once

#include <filesystem>
#include <string_view>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

[[nodiscard]] Board read_board_file(const std::filesystem::path& path);

[[nodiscard]] Board parse_board_drawing(std::string_view drawing);

}  // namespace knightwalk
