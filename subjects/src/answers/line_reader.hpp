#pragma once

#include <cstdint>
#include <functional>
#include <streambuf>
#include <string>

#include "knightwalk/base/character_reader.hpp"

namespace knightwalk::subjects_detail {

/// Text with any line ending, as UTF-8 with plain spaces, digits and minus signs. Markdown's
/// fences read as blank.
class LineReader : public std::streambuf {
 public:
  using TakeComment = std::function<void(std::string_view, std::int64_t line)>;

  /// Lines that begin with // read as blank too, and are shown to `take_comment`.
  LineReader(std::streambuf& bytes, TakeComment take_comment)
      : text_(bytes), take_comment_(std::move(take_comment)) {}

  /// Without its line break. Throws std::invalid_argument if it, or the file, is too long.
  bool next(std::string& line);
  /// Skips blank space, and tells JSON from source code, and from a table whose title or first row
  /// is in brackets.
  bool is_at_json();

  /// For a refusal of the current line.
  [[nodiscard]] std::string encoding_hint() const { return knightwalk::encoding_hint(buffer_); }

  /// The line of the character that was read last, from 1.
  [[nodiscard]] std::int64_t line_number() const { return line_ - lines_ahead_; }

 protected:
  int_type underflow() override;

 private:
  void append_line();
  void blank_out_markup(std::size_t first);

  CharacterReader text_;
  TakeComment take_comment_;
  std::string buffer_;
  std::int64_t line_ = 0;
  /// The lines in the buffer that next() has yet to come to.
  std::int64_t lines_ahead_ = 0;
  std::uint64_t bytes_ = 0;
  bool is_within_a_line_ = false;
};

}  // namespace knightwalk::subjects_detail
