#pragma once

#include <cstdint>
#include <functional>
#include <streambuf>
#include <string>

#include "base/src/character_reader.hpp"

namespace knightwalk::subjects_detail {

/// Any encoding and line ending, as UTF-8 with plain spaces, digits and minus signs. Markdown's
/// fences read as blank.
class LineReader : public std::streambuf {
 public:
  /// Lines that begin with // read as blank too, and are shown to `take_comment`.
  LineReader(std::streambuf& bytes, std::function<void(std::string_view)> take_comment)
      : text_(bytes), take_comment_(std::move(take_comment)) {}

  /// Without its line break. Throws std::invalid_argument if it, or the file, is too long.
  bool next(std::string& line);
  /// Skips blank space, and tells JSON from a table whose title or first row is in brackets.
  bool is_at_json();

  /// Of the character that was read last, from 1.
  [[nodiscard]] std::int64_t line_number() const { return line_; }

 private:
  int_type underflow() override;
  void blank_out_markup();

  base_detail::CharacterReader text_;
  std::function<void(std::string_view)> take_comment_;
  std::string buffer_;
  std::int64_t line_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace knightwalk::subjects_detail
