/// The options that describe problems: how each is declared, and the grid that they come to. Bad
/// text throws BadInput.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

[[nodiscard]] Option short_form();
[[nodiscard]] OptionGroup problem_options();
[[nodiscard]] bool names_a_problem(const Arguments& arguments);
[[nodiscard]] Grid grid_from(const Arguments& arguments);

}  // namespace knightwalk::cli
