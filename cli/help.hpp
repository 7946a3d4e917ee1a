#pragma once

#include <string>

#include "cli/command.hpp"

namespace knightwalk::cli {

/// The help of a command, or with null of the program. The man page and the shell's completion are
/// made from it, and CLI11's own layout changes between its versions.
[[nodiscard]] std::string help_of(const Command* command);

}  // namespace knightwalk::cli
