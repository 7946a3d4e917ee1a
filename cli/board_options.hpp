/// Reads the options that describe a board, a lattice or a chain. Bad text throws BadInput.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

/// Or a chain.
[[nodiscard]] bool names_a_board(const Arguments& arguments);
/// Any file is read only once, however often this is called.
[[nodiscard]] const std::vector<Board>& boards_from(const Arguments& arguments);

}  // namespace knightwalk::cli
