/// Conductances, from the formats of board_matrix.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "knightwalk/model/board.hpp"

namespace knightwalk {

/// These return `board` with those conductances, or else a board of the matrix's shape. Bad input
/// throws BadInput with its line.
[[nodiscard]] Board read_conductance_file(const std::filesystem::path& path,
                                          const std::optional<Board>& board = {});
[[nodiscard]] Board parse_conductances(std::string_view text,
                                       const std::optional<Board>& board = {});

}  // namespace knightwalk
