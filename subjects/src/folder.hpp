#pragma once

#include <filesystem>
#include <vector>

namespace knightwalk::subjects_detail {

/// Those at any depth, sorted, without hidden ones and what package managers leave. Throws BadInput
/// if the folder cannot be read, or holds over 100,000.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace knightwalk::subjects_detail
