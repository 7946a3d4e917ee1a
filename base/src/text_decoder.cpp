#include "base/src/text_decoder.hpp"

#include <bit>
#include <utility>

namespace knightwalk {
namespace {

constexpr int kEnd = std::char_traits<char>::eof();
constexpr char32_t kByteOrderMark = 0xFEFF;
constexpr char32_t kUnreadable = 0xFFFD;

}  // namespace

TextDecoder::TextDecoder(std::streambuf& bytes) : bytes_(&bytes), first_byte_(bytes.sbumpc()) {
  if (first_byte_ == kEnd) return;
  const int second = bytes.sgetc();
  if ((first_byte_ == 0xFF && second == 0xFE) || second == 0) {
    encoding_ = Encoding::utf16_little;
  } else if ((first_byte_ == 0xFE && second == 0xFF) || first_byte_ == 0) {
    encoding_ = Encoding::utf16_big;
  }
}

int TextDecoder::next_byte() {
  return first_byte_ != kEnd ? std::exchange(first_byte_, kEnd) : bytes_->sbumpc();
}

std::optional<char32_t> TextDecoder::next_utf8() {
  const int lead = next_byte();
  if (lead == kEnd) return std::nullopt;
  if (lead < 0xC0) return lead;
  const int length = std::countl_one(static_cast<unsigned char>(lead));
  char32_t character = lead & (0x7F >> length);
  for (int i = 1; i < length; ++i) {
    if ((bytes_->sgetc() & 0xC0) != 0x80) return lead;
    character = (character << 6U) | (next_byte() & 0x3F);
  }
  return character;
}

std::optional<char32_t> TextDecoder::next_utf16() {
  const int first = next_byte();
  if (first == kEnd) return std::nullopt;
  const int second = next_byte();
  if (second == kEnd) return kUnreadable;
  return encoding_ == Encoding::utf16_little ? second * 256 + first : first * 256 + second;
}

std::optional<char32_t> TextDecoder::next() {
  while (true) {
    const auto character = encoding_ == Encoding::utf8 ? next_utf8() : next_utf16();
    const bool ends_crlf = after_return_ && character == U'\n';
    after_return_ = character == U'\r';
    if (ends_crlf || character == kByteOrderMark) continue;
    return after_return_ ? U'\n' : character;
  }
}

}  // namespace knightwalk
