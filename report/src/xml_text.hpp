#pragma once

#include <string>
#include <string_view>

namespace knightwalk {

/// As plain ASCII, for an attribute or an element. What XML cannot hold becomes U+FFFD.
[[nodiscard]] std::string xml_text(std::string_view text);

}  // namespace knightwalk
