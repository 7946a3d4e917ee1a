#include "model/src/map_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

/// The next word of a PBM file's header.
std::string pbm_word(const NextByte& next, std::size_t longest = 20) {
  constexpr int kMostBytes = 100'000;
  std::string word;
  bool is_in_comment = false;
  for (int count = 0; count < kMostBytes; ++count) {
    const int byte = next();
    if (byte < 0) break;
    is_in_comment = byte == '#' || (is_in_comment && byte != '\n' && byte != '\r');
    if (is_in_comment) continue;
    if (std::isspace(byte) == 0) word += static_cast<char>(byte);
    if ((std::isspace(byte) != 0 && !word.empty()) || word.size() == longest) break;
  }
  return word;
}

}  // namespace

MapText::MapText(std::streambuf& bytes, std::string source)
    : text_(bytes), source_(std::move(source)) {
  while (opening_.size() < 8) {
    const std::optional<char32_t> character = text_.next();
    if (!character) break;
    opening_ += *character;
  }
}

std::optional<char32_t> MapText::next() {
  const std::optional<char32_t> character =
      taken_ < opening_.size() ? opening_[taken_++] : text_.next();
  if (character && std::exchange(is_after_a_line_, character == U'\n')) ++line_;
  return character;
}

void MapText::refuse(std::string_view fault) const {
  throw BadInput(fmt::format("line {} of {} {}", line_, source_, fault));
}

namespace {

std::string moving_ai_header(MapText& text) {
  constexpr std::size_t kLongestHeader = 1000;
  std::string header;
  while (!header.ends_with("\nmap\n")) {
    const std::optional<char32_t> character = text.next();
    if (!character || header.size() > kLongestHeader)
      text.refuse("ends the header of a MovingAI map without the line 'map'; add it");
    if (character == U'\n') header.erase(header.find_last_not_of(" \t") + 1);
    header += static_cast<char>(*character);
  }
  return header;
}

}  // namespace

Board read_moving_ai(MapText& text, const std::optional<std::u32string>& blocked) {
  const std::vector<std::string> words = split(moving_ai_header(text), " \t\n");
  const auto side = [&](const char* name) {
    const auto found = std::find(words.begin(), words.end() - 1, name);
    return static_cast<int>(parse_count(found + 1 < words.end() ? found[1] : "",
                                        fmt::format("the {} in {}", name, text.source()), 1,
                                        kMaxSide));
  };
  const int rows = side("height");
  const int cols = side("width");
  const std::string wrong_size =
      fmt::format("does not fit the {} rows of {} cells that its header gives; correct one of them",
                  rows, cols);
  std::vector<bool> cells;
  const auto all = static_cast<std::size_t>(rows) * cols;
  int in_line = 0;
  int blanks = 0;
  while (const std::optional<char32_t> character = text.next()) {
    if (holds(U" \t\n\x1A", *character)) {
      if ((character == U'\n' && std::exchange(in_line, 0) % cols != 0) || ++blanks > kMaxSide)
        text.refuse(wrong_size);
      continue;
    }
    if (character == kUndecoded) text.refuse(kNotUtf8);
    if (!blocked && !holds(U".GS@OTW", *character))
      text.refuse(
          "holds a character that is none of MovingAI's; name the blocked ones with `blocked_by`");
    if (++in_line > cols || cells.size() == all) text.refuse(wrong_size);
    blanks = 0;
    cells.push_back(holds(blocked ? std::u32string_view(*blocked) : U"@OTW", *character));
  }
  if (cells.size() < all) text.refuse(wrong_size);
  return Board::from_mask(rows, cols, cells);
}

Board read_pbm(const NextByte& next, bool is_binary, const std::string& source) {
  const auto cols =
      static_cast<int>(parse_count(pbm_word(next), "the width in " + source, 1, kMaxSide));
  const auto rows =
      static_cast<int>(parse_count(pbm_word(next), "the height in " + source, 1, kMaxSide));
  const BadInput wrong_size(
      fmt::format("{} does not hold the {} rows of {} pixels that its header gives; save it again",
                  source, rows, cols));
  std::vector<bool> cells;
  for (int row = 0; row < rows; ++row) {
    for (int col = 0, byte = 0; col < cols; ++col) {
      const std::string digit = is_binary ? "0" : pbm_word(next, 1);
      if (is_binary && col % 8 == 0) byte = next();
      if (byte < 0 || (digit != "0" && digit != "1")) throw BadInput(wrong_size);
      cells.push_back(digit == "1" || (byte >> (7 - col % 8) & 1) != 0);
    }
  }
  if (!pbm_word(next).empty()) throw BadInput(wrong_size);
  return Board::from_mask(rows, cols, cells);
}

}  // namespace knightwalk::model_detail
