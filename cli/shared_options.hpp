/// The other options that several commands have: how each is declared, and what it comes to. Bad
/// text throws BadInput.
#pragma once

#include "cli/command.hpp"
#include "cli/problem_options.hpp"

namespace knightwalk::cli {

void require(bool condition, const char* message);

[[nodiscard]] OptionGroup running_options();
[[nodiscard]] Machine machine_from(const Arguments& arguments);

[[nodiscard]] Option seed_option();
[[nodiscard]] std::uint64_t seed_from(const Arguments& arguments);

[[nodiscard]] Option confidence_option();
[[nodiscard]] double confidence_from(const Arguments& arguments);
/// For the commands whose only randomness is that of the traps.
[[nodiscard]] OptionGroup layout_options();
[[nodiscard]] Option interval_option();
[[nodiscard]] Option alpha_option();
[[nodiscard]] Option tolerance_option(std::string_view usual);

[[nodiscard]] Show show_from(const Arguments& arguments);

}  // namespace knightwalk::cli
