/// The options that describe problems: how each is declared, and the grid that they come to. Bad
/// text throws BadInput.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

[[nodiscard]] Option short_form();
[[nodiscard]] OptionGroup problem_options();
[[nodiscard]] bool names_a_problem(const Arguments& arguments);
/// Or a chain.
[[nodiscard]] bool names_a_board(const Arguments& arguments);
/// The line that a program reads: --ask, or else the usual one. On a chain or a box that is the
/// problem's own placeholders, and then `rest`.
[[nodiscard]] std::string question_from(const Arguments& arguments, const std::string& usual,
                                        std::string_view rest);
[[nodiscard]] Grid grid_from(const Arguments& arguments);

}  // namespace knightwalk::cli
