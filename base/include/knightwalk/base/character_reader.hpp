/// Text files in the encodings that editors save.
#pragma once

#include <array>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

namespace knightwalk {

inline constexpr char32_t kUndecoded = U'\uFFFD';
inline constexpr std::string_view kNotUtf8 =
    "holds bytes that are not UTF-8; save the file as UTF-8";

/// Reads characters through Boost.Nowide, with every line ending as '\n'.
///
/// A file is UTF-8, unless its byte-order mark says UTF-16. Bytes that do not decode become
/// kUndecoded, which no value may hold, so they do no harm in a title or a comment.
class CharacterReader {
 public:
  explicit CharacterReader(std::streambuf& bytes);

  /// The next character, or nothing at the end.
  std::optional<char32_t> next() {
    if (high_byte_ || first_ == end_ || buffer_[first_] < ' ' || buffer_[first_] > '~')
      return decode_next();
    after_return_ = false;
    return buffer_[first_++];
  }

  /// Takes as many printable ASCII characters as are at hand, which is far quicker than next().
  void append_plain(std::string& text);

  /// The next line as UTF-8, without its ending. It stops once that is longer than `most_bytes`.
  /// Returns false at the end.
  bool read_line(std::string& line, std::size_t most_bytes);

 private:
  std::optional<char32_t> decode_next();
  /// The bytes that are not yet decoded: a whole character's, unless the file ends.
  std::string_view unread();
  char32_t decode(std::string_view bytes);

  std::streambuf* bytes_;
  std::array<char, 8192> buffer_{};
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  /// For UTF-16, which byte of a pair is the high one.
  std::optional<std::size_t> high_byte_;
  bool after_return_ = false;
};

/// What to add to the refusal of that text. Empty unless it holds kUndecoded.
[[nodiscard]] std::string encoding_hint(std::string_view text);

/// All of a file as UTF-8. It stops once that is longer than `most_bytes`.
[[nodiscard]] std::string read_text(std::streambuf& bytes, std::size_t most_bytes);

}  // namespace knightwalk
