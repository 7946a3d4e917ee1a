#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace knightwalk::cli {

/// The help of the command that was chosen, or else of the program. The man page and the shell's
/// completion are made from it, and CLI11's own layout changes between its versions.
[[nodiscard]] std::string help_of(const CLI::App& program);

}  // namespace knightwalk::cli
