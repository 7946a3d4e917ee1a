#pragma once

#include <filesystem>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/experiments/compare.hpp"

namespace knightwalk {

/// What a command wrote as JSON, or a store, whose run is judged again. Throws BadInput.
[[nodiscard]] SavedResult read_saved_result(const std::filesystem::path& path,
                                            const Machine& machine = {},
                                            const Progress& progress = {});

}  // namespace knightwalk
