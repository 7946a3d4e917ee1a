#pragma once

#include <cstdint>
#include <string_view>

namespace knightwalk::model_detail {

/// Both ends are included.
struct Range {
  std::int64_t first;
  std::int64_t last;
};

/// "3" or "7..9". Throws BadInput, with `what` as the subject of the message.
[[nodiscard]] Range parse_range(std::string_view item, std::string_view what, std::int64_t least,
                                std::int64_t most);

}  // namespace knightwalk::model_detail
