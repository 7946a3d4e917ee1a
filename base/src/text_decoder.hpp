/// Text files in the encodings that editors save.
#pragma once

#include <optional>
#include <streambuf>
#include <string>

namespace knightwalk {

/// Reads characters from UTF-8 or UTF-16 as editors save them, with every line ending as '\n'.
///
/// UTF-16 without a byte-order mark is recognised if it opens with an ASCII character. A byte that
/// is not UTF-8 is read as Latin-1. Surrogate pairs are not joined.
class TextDecoder {
 public:
  explicit TextDecoder(std::streambuf& bytes);

  /// The next character, or nothing at the end.
  std::optional<char32_t> next();

 private:
  enum class Encoding { utf8, utf16_little, utf16_big };

  int next_byte();
  std::optional<char32_t> next_utf8();
  std::optional<char32_t> next_utf16();

  std::streambuf* bytes_;
  int first_byte_;  // Read to tell the encoding, since a pipe cannot take it back.
  Encoding encoding_ = Encoding::utf8;
  bool after_return_ = false;
};

}  // namespace knightwalk
