#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

/// The template of the line that a user's program reads: --ask, or else `usual`. On a chain or a
/// box, the default is that problem's own placeholders, followed by `rest`.
[[nodiscard]] std::string ask_from(const Arguments& arguments, const std::string& usual,
                                   std::string_view rest);

}  // namespace knightwalk::cli
