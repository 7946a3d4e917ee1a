#pragma once

#include <string>
#include <string_view>

namespace knightwalk::test {

/// The output without the digits of its running time, in JSON, JUnit or a page's footer.
[[nodiscard]] inline std::string without_times(std::string text) {
  for (const std::string_view mark : {"\"seconds\": ", "time=\"", "It took "}) {
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
      at += mark.size();
      text.erase(at, text.find_first_not_of("0123456789.e-", at) - at);
    }
  }
  return text;
}

}  // namespace knightwalk::test
