/// Boards drawn as text: one line a row, '.' open and '#' blocked. MovingAI maps and PBM images are
/// read too.
///
/// Spaces, separators and quotes between cells, blank lines, any line ending, a byte-order mark and
/// UTF-16 are all accepted. Anything else throws std::invalid_argument, naming the line; so does an
/// empty field between separators, which may have been meant as a cell.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

[[nodiscard]] Board read_board_file(const std::filesystem::path& path);
[[nodiscard]] Board parse_board_drawing(std::string_view drawing);

/// The same, but `warn` is told of blank lines and spaces that may have been meant as more than
/// padding. With `blocked_by`, those characters are blocked and all others open.
using Warn = std::function<void(const std::string& message)>;
[[nodiscard]] Board read_board_file(const std::filesystem::path& path, const Warn& warn,
                                    const std::optional<std::string>& blocked_by = {});
[[nodiscard]] Board parse_board_drawing(std::string_view drawing, const Warn& warn,
                                        const std::optional<std::string>& blocked_by = {});

}  // namespace knightwalk
