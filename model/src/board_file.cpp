#include "knightwalk/model/board_file.hpp"

#include <fmt/format.h>

#include <boost/nowide/utf/convert.hpp>
#include <sstream>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/map_formats.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

/// Builds a board from the characters of a drawing, refusing it at the first fault.
class DrawingReader {
 public:
  explicit DrawingReader(std::string source) : source_(std::move(source)) {}

  Board read(MapText& text) {
    while (const auto character = text.next()) take(*character);
    end_line();
    if (rows_ == 0) {
      throw BadInput(fmt::format("{} has no cells; {}", source_, kHowToDraw));
    }
    require_one_board(source_, blocks_, rows_);
    return Board::from_mask(rows_, cols_, blocked_);
  }

 private:
  static constexpr std::string_view kHowToDraw =
      "draw one row a line, with '.' for an open cell and '#' for a blocked one";
  // Quotes, the zero-width space of web pages, and DOS's end-of-file mark.
  static constexpr std::u32string_view kPadding = U"\"\u200B\x1A";
  static constexpr char32_t kEllipsis = U'\u2026';  // What word processors make of three dots.
  static constexpr int kMostCharactersBetweenCells = 1'000'000;

  void take(char32_t character) {
    if (character == U'.' || character == U'#') {
      add_cell(character == U'#');
    } else if (character == kEllipsis) {
      for (int dot = 0; dot < 3; ++dot) add_cell(false);
    } else if (++since_last_cell_ > kMostCharactersBetweenCells) {
      refuse(fmt::format("follows a million blank characters; {}", kHowToDraw));
    } else if (character == U'\n') {
      end_line();
    } else if (character == U',' || character == U';' || character == U'|') {
      ++gap_.separators;
    } else if (character == U'\t') {
      ++gap_.tabs;
    } else if (character == U' ' || character == U'\u00A0') {
      ++gap_.spaces;
    } else if (kPadding.find(character) == std::u32string_view::npos) {
      if (character == kUndecoded) refuse(kNotUtf8);
      if (character == U'0' || character == U'1')
        refuse(
            "holds 0 or 1, either of which may mean a blocked cell; say which with `blocked_by 1` "
            "or `blocked_by 0`");
      const bool printable = character > U' ' && character <= U'~';
      refuse(fmt::format(
          "holds {}, which is not a cell; {}, or name the blocked characters with `blocked_by`",
          printable ? fmt::format("'{}'", static_cast<char>(character))
                    : fmt::format("U+{:04X}", static_cast<unsigned>(character)),
          kHowToDraw));
    }
  }

  void add_cell(bool blocked) {
    if (++cells_in_line_ > kMaxSide || rows_ == kMaxSide) {
      refuse(fmt::format("passes the limit of {} cells a side; draw a smaller board",
                         grouped(kMaxSide)));
    }
    blocked_.push_back(blocked);
    end_gap();
    since_last_cell_ = 0;
  }

  /// Looks at what stood before the cell that was just added.
  void end_gap() {
    const Gap gap = std::exchange(gap_, {});
    if (cells_in_line_ == 1) {
      if (rows_ == 0) first_field_ = gap.separators;
      if (gap.separators != first_field_) refuse_empty_field();
    } else if (gap.separators > 1 || (gap.separators == 0 && gap.tabs > 1)) {
      refuse_empty_field();
    } else if (cells_in_line_ == 2) {
      first_gap_ = gap;
    } else if (gap.separators == 0 && gap.spaces != first_gap_.spaces) {
      refuse(
          "is unevenly spaced; space its cells evenly, or if spaces are open cells, say which are "
          "blocked with `blocked_by`");
    }
  }

  [[noreturn]] void refuse_empty_field() const {
    refuse(fmt::format("has an empty field before its cell {}; fill it with '.' or '#'",
                       cells_in_line_));
  }

  void end_line() {
    if (cells_in_line_ > 0) {
      if (rows_ == 0 || last_row_line_ + 1 < line_) ++blocks_;
      last_row_line_ = line_;
      if (++rows_ == 1) {
        cols_ = cells_in_line_;
        first_line_ = line_;
      } else if (cells_in_line_ != cols_) {
        refuse(fmt::format("has {}, but line {} has {}; fill the shorter rows with '.' or '#'",
                           counted(cells_in_line_, "cell"), first_line_, cols_));
      }
    }
    cells_in_line_ = 0;
    gap_ = {};
    ++line_;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw BadInput(fmt::format("line {} of {} {}", line_, source_, fault));
  }

  struct Gap {
    int separators = 0;
    int tabs = 0;
    int spaces = 0;
  };

  std::string source_;
  std::vector<bool> blocked_;
  int rows_ = 0;
  int cols_ = 0;
  int cells_in_line_ = 0;
  int since_last_cell_ = 0;
  std::int64_t line_ = 1;
  std::int64_t first_line_ = 1;
  std::int64_t last_row_line_ = 0;
  /// Runs of rows without a blank line between them.
  int blocks_ = 0;
  Gap gap_;
  Gap first_gap_;
  int first_field_ = 0;
};

Board board_in(std::streambuf& bytes, const std::string& source, const Warn& warn,
               const std::optional<std::string>& blocked_by) {
  std::optional<std::u32string> blocked;
  if (blocked_by) {
    if (blocked_by->empty())
      throw BadInput(
          "`blocked_by` names no character; give those that are blocked, such as '#' or 1");
    blocked = boost::nowide::utf::convert_string<char32_t>(blocked_by->data(),
                                                           blocked_by->data() + blocked_by->size());
  }
  // Only this format is no text.
  if (!blocked && bytes.sgetc() == 'P') {
    const bool is_binary = bytes.snextc() == '4';
    is_binary ? bytes.sbumpc() : bytes.sungetc();
    if (is_binary) return read_pbm([&] { return bytes.sbumpc(); }, true, source);
  }
  MapText text(bytes, source);
  if (text.starts_with(U"type ")) return read_moving_ai(text, blocked);
  if (text.starts_with(U"P1\n") || text.starts_with(U"P1 ")) {
    if (blocked)
      throw BadInput(fmt::format(
          "{} is a PBM image, in which black is blocked; leave out `blocked_by`", source));
    text.next();
    text.next();
    const auto next = [&] {
      const std::optional<char32_t> character = text.next();
      return character ? static_cast<int>(std::min(*character, U'~')) : -1;
    };
    return read_pbm(next, false, source);
  }
  return blocked ? read_alphabet(text, *blocked, warn) : DrawingReader(source).read(text);
}

}  // namespace

void model_detail::require_one_board(std::string_view source, int parts, int rows) {
  // A blank line after every row is only double spacing.
  if (parts == 1 || parts == rows) return;
  throw BadInput(fmt::format(
      "blank lines cut {} into {} parts; give each board a file of its own, or remove those lines",
      source, parts));
}

Board read_board_file(const std::filesystem::path& path, const Warn& warn,
                      const std::optional<std::string>& blocked_by) {
  Board board;
  with_file(path, "board file", "save it as text, or as a PBM image", [&](std::streambuf& bytes) {
    board = board_in(bytes, in_quotes(path.string()), warn, blocked_by);
  });
  return board;
}

Board parse_board_drawing(std::string_view drawing, const Warn& warn,
                          const std::optional<std::string>& blocked_by) {
  std::stringbuf bytes{std::string(drawing)};
  return board_in(bytes, "the drawing", warn, blocked_by);
}

}  // namespace knightwalk
