#include "report/src/xml_text.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/src/text_decoder.hpp"

namespace knightwalk {

using namespace base_detail;

std::string xml_text(std::string_view text) {
  std::stringbuf bytes(fmt::format("  {}", text));  // Two spaces are never taken for UTF-16.
  TextDecoder decoder(bytes);
  std::string xml;
  while (const auto character = decoder.next()) {
    const auto code = static_cast<std::uint32_t>(*character);
    const bool is_legal =
        code >= 0x20 && code < 0x110000 && (code < 0xD800 || code > 0xDFFF) && code / 2 != 0x7FFF;
    if (code == '\n' ||
        (code >= ' ' && code <= '~' && code != '<' && code != '>' && code != '&' && code != '"')) {
      xml += static_cast<char>(code);
    } else {
      xml += fmt::format("&#{};", is_legal ? code : 0xFFFD);
    }
  }
  return xml.substr(2);
}

}  // namespace knightwalk
