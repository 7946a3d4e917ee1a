/// What every file in this folder includes. cli/CMakeLists.txt lists them, and so makes table().
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "cli/shared_options.hpp"

namespace knightwalk::cli {

[[nodiscard]] const std::vector<Command>& table();

}  // namespace knightwalk::cli
