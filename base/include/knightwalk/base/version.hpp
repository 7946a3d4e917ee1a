/// The release that the library was built from.
#pragma once

#include <string_view>

namespace knightwalk {

/// Such as "0.1.0".
[[nodiscard]] std::string_view version();

}  // namespace knightwalk
