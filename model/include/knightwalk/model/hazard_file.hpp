/// Hazards, in the formats of board_matrix.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

/// `board` with those hazards, or else a board of the matrix's shape. Bad input throws BadInput
/// with its line.
[[nodiscard]] Board read_hazard_file(const std::filesystem::path& path,
                                     const std::optional<Board>& board = {});

[[nodiscard]] Board parse_hazards(std::string_view text, const std::optional<Board>& board = {});

}  // namespace knightwalk
