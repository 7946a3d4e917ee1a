/// A result that a command wrote as JSON, and that other tools may have saved again.
#pragma once

#include <filesystem>
#include <optional>

#include "knightwalk/base/progress.hpp"
#include "knightwalk/experiments/compare.hpp"

namespace knightwalk::library_detail {

/// Reads one case at a time, so the text is never held. Gives nothing if the file is a store.
/// Throws BadInput, with that name for the file, if it is neither.
[[nodiscard]] std::optional<SavedResult> read_saved_json(const std::filesystem::path& path,
                                                         const Progress& progress);

}  // namespace knightwalk::library_detail
