#include "model/src/map_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>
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

/// Keeps every character of every line, since only all of them show whether spaces are cells.
class AlphabetReader {
 public:
  AlphabetReader(MapText& text, std::u32string_view blocked) : text_(&text), blocked_(blocked) {
    while (const std::optional<char32_t> character = text.next())
      take(*character == U'\u00A0' ? U' ' : *character);
    end_line();
  }

  Board board(const Warn& warn) {
    const auto is_drawn = [](const Line& line) { return line.length > 0; };
    if (std::none_of(lines_.begin(), lines_.end(), is_drawn))
      refuse("has no cells; draw one row a line");
    const std::vector<std::size_t> columns = columns_of_cells();
    std::vector<bool> cells;
    int rows = 0;
    const auto first = std::find_if(lines_.begin(), lines_.end(), is_drawn);
    const auto end = std::find_if(lines_.rbegin(), lines_.rend(), is_drawn).base();
    for (auto line = lines_.begin(); line != lines_.end(); ++line) {
      const bool is_inside =
          (line >= first && line < end) || (keeps_margins_ && !line->blocked.empty());
      if (!is_drawn(*line) && !(spaces_are_cells_ && is_inside)) continue;
      if (!spaces_are_cells_ && line->length <= columns.back())
        throw BadInput(fmt::format("line {} of {} is shorter than the others; fill it up",
                                   line - lines_.begin() + 1, text_->source()));
      // Editors drop the spaces at the end of a line.
      line->blocked.resize(columns.back() + 1, holds(blocked_, U' '));
      for (const std::size_t column : columns) cells.push_back(line->blocked[column]);
      ++rows;
    }
    if (!spaces_are_cells_) require_one_board(text_->source(), parts(), rows);
    if (std::max<std::size_t>(rows, columns.size()) > kMaxSide) refuse(too_large());
    Board found = Board::from_mask(rows, static_cast<int>(columns.size()), cells);
    if (warn)
      tell_doubts(warn, found, keeps_margins_ && (columns.size() > width_ || rows > end - first));
    return found;
  }

 private:
  struct Line {
    std::vector<bool> blocked;
    /// Without the spaces at its end.
    std::size_t length = 0;
  };
  struct Column {
    bool has_cell = false;
    bool has_separator = false;
  };

  static std::string too_large() {
    return fmt::format("passes the limit of {} cells a side; draw a smaller board",
                       grouped(kMaxSide));
  }
  [[noreturn]] void refuse(std::string_view fault) const {
    throw BadInput(fmt::format("{} {}", text_->source(), fault));
  }

  /// The runs of lines without a blank one between them.
  [[nodiscard]] int parts() const {
    int found = 0;
    for (std::size_t i = 0; i < lines_.size(); ++i)
      found += lines_[i].length > 0 && (i == 0 || lines_[i - 1].length == 0) ? 1 : 0;
    return found;
  }

  void take(char32_t character) {
    constexpr std::size_t kMostCharacters = 4 * std::size_t{kMaxSide};
    if (line_.blocked.size() > kMostCharacters || lines_.size() > kMostCharacters)
      text_->refuse(too_large());
    if (character == U'\n') return end_line();
    if (character == U'\x1A' || character == U'\u200B') return;
    if (character == kUndecoded) text_->refuse(kNotUtf8);
    if (character < U' ' && character != U'\t')
      text_->refuse("holds a control character; save the map as text");
    const std::size_t column = line_.blocked.size();
    const bool is_blocked = holds(blocked_, character);
    line_.blocked.push_back(is_blocked);
    columns_.resize(std::max(columns_.size(), column + 1));
    if (is_blocked || !holds(U" \t", character)) line_.length = column + 1;
    if (is_blocked || !holds(U" \t,;|\"'[]{}", character)) {
      columns_[column].has_cell = true;
      marks_ += is_blocked ? 0 : 1;
    } else {
      separators_.emplace_back(column, character);
    }
  }

  void end_line() {
    for (const auto& separator : std::exchange(separators_, {})) {
      if (separator.first >= line_.length) break;
      columns_[separator.first].has_separator = true;
      spaces_ += separator.second == U' ' ? 1 : 0;
      is_a_list_ |= holds(U",;\t", separator.second) ||
                    (separator.first == 0 && holds(U"[{", separator.second));
    }
    width_ = std::max(width_, line_.length);
    lines_.push_back(std::exchange(line_, {}));
  }

  /// The columns that hold a cell, if they stand apart and hold nothing else. Otherwise all of
  /// them.
  std::vector<std::size_t> columns_of_cells() {
    std::vector<std::size_t> found;
    bool are_apart = true;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!columns_[column].has_cell) continue;
      are_apart &= !columns_[column].has_separator && (found.empty() || found.back() + 1 < column);
      found.push_back(column);
    }
    if (are_apart && found.size() > 1) return found;
    if (is_a_list_)
      refuse("has separators, but its cells do not stand in columns; give each cell one character");
    spaces_are_cells_ = spaces_ > 0 || holds(blocked_, U' ');
    // Spaces around the drawing are cells only if they make all its lines equally long.
    std::set<std::size_t> sizes;
    for (const Line& line : lines_) sizes.insert(line.blocked.size());
    sizes.erase(0);
    keeps_margins_ = spaces_are_cells_ && sizes.size() == 1;
    found.resize(keeps_margins_ ? *sizes.begin() : width_);
    std::iota(found.begin(), found.end(), 0);
    return found;
  }

  void tell_doubts(const Warn& warn, const Board& board, bool has_margins) const {
    if (!board.has_blocked_cells())
      warn(fmt::format("{} holds none of the characters of `blocked_by`, so no cell is blocked",
                       text_->source()));
    // A maze has a few marks among its spaces, such as a start and a goal.
    if (has_margins || (spaces_are_cells_ && spaces_ > 0 && marks_ > 2 + spaces_ / 4)) {
      warn(fmt::format(
          "the spaces {} {} were read as cells, which makes it {}; remove them if they are not",
          has_margins ? "around the drawing in" : "in", text_->source(), to_string(board)));
    }
  }

  MapText* text_;
  std::u32string_view blocked_;
  std::vector<Line> lines_;
  std::vector<Column> columns_;
  Line line_;
  /// The separators of that line, with their columns.
  std::vector<std::pair<std::size_t, char32_t>> separators_;
  std::size_t width_ = 0;
  /// The open cells that are drawn as spaces, and those that are drawn otherwise.
  std::size_t spaces_ = 0;
  std::size_t marks_ = 0;
  bool is_a_list_ = false;
  bool spaces_are_cells_ = false;
  bool keeps_margins_ = false;
};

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

Board read_alphabet(MapText& text, std::u32string_view blocked, const Warn& warn) {
  return AlphabetReader(text, blocked).board(warn);
}

}  // namespace knightwalk::model_detail
