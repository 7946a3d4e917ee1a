/// The options that name a user's simulator, or another random number generator.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

/// --simulator, and how it is asked.
[[nodiscard]] std::vector<Option> simulator_options();
[[nodiscard]] std::optional<Simulator> simulator_from(const Arguments& arguments);

[[nodiscard]] Option engine_option();
/// The engine's name. Throws BadInput if --method names another method than reference beside it.
[[nodiscard]] std::optional<std::string> engine_from(const Arguments& arguments);

}  // namespace knightwalk::cli
