#pragma once

#include <filesystem>
#include <string_view>

namespace knightwalk::base_detail {

/// For a file that could not be read: throws BadInput that names its format, if its first bytes
/// show one that no reader here takes.
void refuse_other_formats(const std::filesystem::path& path, std::string_view remedy);

}  // namespace knightwalk::base_detail
