#include "model/src/map_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

bool holds(std::u32string_view text, char32_t character) {
  return text.find(character) != std::u32string_view::npos;
}

/// Every character of every line, with what is known of each column.
struct Rows {
  std::vector<std::vector<bool>> blocked;
  /// Without the spaces at the end.
  std::vector<std::size_t> lengths;
  std::vector<bool> has_cell;
  std::vector<bool> has_separator;
  bool has_spaces = false;
  /// Or other separators that are no spaces.
  bool has_commas = false;

  /// Whether the columns with cells stand apart, and hold nothing else.
  [[nodiscard]] bool is_separated() const {
    for (std::size_t col = 0; col < has_cell.size(); ++col) {
      if (has_cell[col] && (has_separator[col] || (col > 0 && has_cell[col - 1]))) return false;
    }
    return std::count(has_cell.begin(), has_cell.end(), true) > 1;
  }
};

Rows rows_in(MapText& text, std::u32string_view blocked) {
  constexpr std::size_t kLongestLine = 4 * std::size_t{kMaxSide};
  constexpr std::size_t kMostLines = 2 * std::size_t{kMaxSide} + 100;
  Rows rows;
  std::vector<bool> row;
  std::size_t length = 0;
  std::size_t first_space = kLongestLine;
  std::vector<std::size_t> separators;
  for (bool goes_on = true; goes_on;) {
    const std::optional<char32_t> next = text.next();
    goes_on = next.has_value();
    const char32_t character = next == U'\u00A0' ? U' ' : next.value_or(U'\n');
    if (row.size() > kLongestLine || rows.blocked.size() > kMostLines)
      text.refuse(fmt::format("passes the limit of {} cells a side; draw a smaller board",
                              grouped(kMaxSide)));
    if (character == U'\x1A' || character == U'\u200B') continue;
    if (character < U' ' && character != U'\t' && character != U'\n')
      text.refuse("holds a control character; save the map as text");
    if (character == U'\n') {
      for (const std::size_t col : separators)
        rows.has_separator[col] = rows.has_separator[col] || col < length;
      rows.has_spaces |= first_space < length;
      rows.lengths.push_back(std::exchange(length, 0));
      rows.blocked.push_back(std::exchange(row, {}));
      separators.clear();
      first_space = kLongestLine;
      continue;
    }
    const std::size_t col = row.size();
    row.push_back(holds(blocked, character));
    rows.has_cell.resize(std::max(rows.has_cell.size(), row.size()));
    rows.has_separator.resize(rows.has_cell.size());
    const bool separates = !row.back() && holds(U" \t,;|\"", character);
    if (separates) separators.push_back(col);
    if (!separates) rows.has_cell[col] = true;
    if (character == U' ') first_space = std::min(first_space, col);
    if (row.back() || (character != U' ' && character != U'\t')) length = row.size();
    rows.has_commas |= separates && holds(U",;\t", character);
  }
  return rows;
}

Board board_of(int rows, int cols, const std::vector<bool>& blocked, const std::string& source) {
  if (std::max(rows, cols) > kMaxSide)
    throw BadInput(fmt::format("{} passes the limit of {} cells a side; draw a smaller board",
                               source, grouped(kMaxSide)));
  return Board::from_mask(rows, cols, blocked);
}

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

Board read_alphabet(MapText& text, std::u32string_view blocked, const Warn& warn) {
  const std::int64_t first_line = text.line() + 1;
  const Rows rows = rows_in(text, blocked);
  const bool is_separated = rows.is_separated();
  if (!is_separated && rows.has_commas) {
    throw BadInput(fmt::format(
        "{} has separators, but not one character between each two; give each cell one character",
        text.source()));
  }
  // Editors drop the spaces at the end of a line, so where spaces are cells, those are put back.
  const bool spaces_are_cells = !is_separated && rows.has_spaces;
  const std::size_t width = *std::max_element(rows.lengths.begin(), rows.lengths.end());
  if (width == 0)
    throw BadInput(fmt::format("{} has no cells; draw one row a line", text.source()));
  const auto is_drawn = [](std::size_t length) { return length > 0; };
  const auto first = static_cast<std::size_t>(
      std::find_if(rows.lengths.begin(), rows.lengths.end(), is_drawn) - rows.lengths.begin());
  const auto end = static_cast<std::size_t>(
      std::find_if(rows.lengths.rbegin(), rows.lengths.rend(), is_drawn).base() -
      rows.lengths.begin());
  // Spaces around the drawing are cells only if they make all its lines equally long.
  std::set<std::size_t> sizes;
  for (const std::vector<bool>& line : rows.blocked) {
    if (!line.empty()) sizes.insert(line.size());
  }
  const bool keeps_margins = spaces_are_cells && sizes.size() == 1;
  const std::size_t cols = keeps_margins ? *sizes.begin() : width;
  const auto last_cell = static_cast<std::size_t>(
      std::find(rows.has_cell.rbegin(), rows.has_cell.rend(), true).base() - rows.has_cell.begin());

  std::vector<bool> cells;
  int count = 0;
  for (std::size_t row = 0; row < rows.blocked.size(); ++row) {
    const std::vector<bool>& line = rows.blocked[row];
    if (rows.lengths[row] == 0 &&
        (!spaces_are_cells || ((line.empty() || !keeps_margins) && (row < first || row >= end))))
      continue;
    if (!spaces_are_cells && rows.lengths[row] < (is_separated ? last_cell : width)) {
      throw BadInput(fmt::format("line {} of {} is shorter than the others; fill it up",
                                 first_line + static_cast<std::int64_t>(row), text.source()));
    }
    ++count;
    for (std::size_t col = 0; col < cols; ++col) {
      if (!is_separated || rows.has_cell[col])
        cells.push_back(col < line.size() ? line[col] : holds(blocked, U' '));
    }
  }
  if (warn && keeps_margins && (cols > width || std::cmp_greater(count, end - first))) {
    warn(
        fmt::format("the spaces around the drawing in {} were read as cells, which makes it {}x{}; "
                    "remove them if they are not",
                    text.source(), count, cols));
  }
  return board_of(count, static_cast<int>(cells.size() / count), cells, text.source());
}

Board read_moving_ai(MapText& text, const std::optional<std::u32string>& blocked) {
  constexpr std::size_t kLongestHeader = 1000;
  std::string header;
  while (!header.ends_with("\nmap\n")) {
    const std::optional<char32_t> character = text.next();
    if (!character || header.size() > kLongestHeader)
      text.refuse("ends the header of a MovingAI map without the line 'map'; add it");
    if (character == U'\n') header.erase(header.find_last_not_of(" \t") + 1);
    header += static_cast<char>(*character);
  }
  const std::vector<std::string> words = split(header, " \t\n");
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
    if (!blocked && !holds(U".GS@OTW", *character))
      text.refuse(
          "holds a character that is none of MovingAI's; name the blocked ones with --blocked-by");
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
