#include "knightwalk/base/character_reader.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include <utility>

namespace knightwalk {

namespace utf = boost::nowide::utf;

CharacterReader::CharacterReader(std::streambuf& bytes) : bytes_(&bytes) {
  const std::string_view opening = unread().substr(0, 2);
  if (opening == "\xFE\xFF") high_byte_ = 0;
  if (opening == "\xFF\xFE") high_byte_ = 1;
}

std::string_view CharacterReader::unread() {
  if (end_ - first_ < 4) {
    end_ = std::shift_left(buffer_.begin(), buffer_.begin() + end_, std::exchange(first_, 0)) -
           buffer_.begin();
    end_ += bytes_->sgetn(&buffer_[end_], static_cast<std::streamsize>(buffer_.size() - end_));
  }
  return {buffer_.data() + first_, end_ - first_};
}

char32_t CharacterReader::decode(std::string_view bytes) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
  if (!high_byte_) {
    const char* end = bytes.data();
    const utf::code_point character =
        utf::utf_traits<char>::decode(end, bytes.data() + bytes.size());
    const bool is_utf8 = utf::is_valid_codepoint(character);
    first_ += is_utf8 ? end - bytes.data() : 1;
    return is_utf8 ? character : kUndecoded;
  }
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size() && at < 4; at += 2)
    units += static_cast<char16_t>(byte(at + *high_byte_) << 8U | byte(at + 1 - *high_byte_));
  auto end = units.begin();
  const utf::code_point character = utf::utf_traits<char16_t>::decode(end, units.end());
  const bool is_utf16 = utf::is_valid_codepoint(character);
  first_ += is_utf16 ? 2 * (end - units.begin()) : std::min<std::size_t>(2, bytes.size());
  return is_utf16 ? character : kUndecoded;
}

std::string encoding_hint(std::string_view text) {
  return text.find("\uFFFD") == std::string_view::npos ? "" : ". It " + std::string(kNotUtf8);
}

std::string read_text(std::streambuf& bytes, std::size_t most_bytes) {
  std::string text;
  CharacterReader reader(bytes);
  while (text.size() <= most_bytes) {
    const std::optional<char32_t> character = reader.next();
    if (!character) break;
    utf::utf_traits<char>::encode(*character, std::back_inserter(text));
  }
  return text;
}

void CharacterReader::append_plain(std::string& text) {
  const std::size_t first = first_;
  const auto is_plain = [](char letter) {
    return (letter >= ' ' && letter <= '~') || letter == '\t';
  };
  if (!high_byte_)
    first_ = std::find_if_not(buffer_.begin() + first, buffer_.begin() + end_, is_plain) -
             buffer_.begin();
  text.append(buffer_.data() + first, first_ - first);
  after_return_ &= first_ == first;
}

bool CharacterReader::read_line(std::string& line, std::size_t most_bytes) {
  line.clear();
  while (line.size() <= most_bytes) {
    append_plain(line);
    const std::optional<char32_t> character = decode_next();
    if (!character || character == U'\n') return character || !line.empty();
    // Text that was pasted from a web page has spaces that do not break.
    utf::utf_traits<char>::encode(character == U'\u00A0' ? U' ' : *character,
                                  std::back_inserter(line));
  }
  return true;
}

std::optional<char32_t> CharacterReader::decode_next() {
  if (!high_byte_ && !after_return_ && first_ < end_ && buffer_[first_] == '\n')
    return buffer_[first_++];
  for (std::string_view bytes = unread(); !bytes.empty(); bytes = unread()) {
    const char32_t character = decode(bytes);
    const bool ends_crlf = std::exchange(after_return_, character == U'\r') && character == U'\n';
    if (!ends_crlf && character != U'\uFEFF') return after_return_ ? U'\n' : character;
  }
  return std::nullopt;
}

}  // namespace knightwalk
