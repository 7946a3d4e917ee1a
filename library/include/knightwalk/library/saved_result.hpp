#pragma once

#include <filesystem>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/experiments/compare.hpp"
#include "knightwalk/report/result.hpp"

namespace knightwalk {

/// What a command wrote as JSON, or a store, whose run is judged again. Throws BadInput.
[[nodiscard]] SavedResult read_saved_result(const std::filesystem::path& path,
                                            const Machine& machine = {},
                                            const Progress& progress = {});

/// The same of a result in hand, which messages call by that name. Throws BadInput.
[[nodiscard]] SavedResult saved_result_of(const Result& result, const std::string& name);

}  // namespace knightwalk
