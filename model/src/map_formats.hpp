/// Boards in other alphabets and formats than a drawing of '.' and '#'.
#pragma once

#include <functional>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/model/board_file.hpp"

namespace knightwalk::model_detail {

[[nodiscard]] inline bool holds(std::u32string_view text, char32_t character) {
  return text.find(character) != std::u32string_view::npos;
}

/// The characters of a board's file, whose first few can be looked at beforehand.
class MapText {
 public:
  /// `source` names it in messages.
  MapText(std::streambuf& bytes, std::string source);

  [[nodiscard]] bool starts_with(std::u32string_view text) const {
    return opening_.starts_with(text);
  }
  std::optional<char32_t> next();
  /// Throws BadInput about the line of the last character.
  [[noreturn]] void refuse(std::string_view fault) const;
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  CharacterReader text_;
  std::string source_;
  std::u32string opening_;
  std::size_t taken_ = 0;
  std::int64_t line_ = 0;
  bool is_after_a_line_ = true;
};

/// Throws BadInput if blank lines cut a drawing into `parts` that may be several boards.
void require_one_board(std::string_view source, int parts, int rows);

/// Each character is a cell, unless every row has spaces or separators in the same places between
/// them.
[[nodiscard]] Board read_alphabet(MapText& text, std::u32string_view blocked, const Warn& warn);
/// Without `blocked`, all but '.', 'G' and 'S' of its alphabet are.
[[nodiscard]] Board read_moving_ai(MapText& text, const std::optional<std::u32string>& blocked);
/// Gives a negative number at the end.
using NextByte = std::function<int()>;
/// Black is blocked. It reads from after the "P1" or "P4".
[[nodiscard]] Board read_pbm(const NextByte& next, bool is_binary, const std::string& source);

}  // namespace knightwalk::model_detail
