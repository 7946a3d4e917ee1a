#include "knightwalk/model/board_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "knightwalk/model/detail/text_decoder.hpp"
#include "knightwalk/model/detail/wording.hpp"
#include "knightwalk/model/limits.hpp"

namespace knightwalk {
namespace {

/// Builds a board from the characters of a drawing, refusing it at the first fault.
class DrawingReader {
 public:
  explicit DrawingReader(std::string source) : source_(std::move(source)) {}

  Board read(std::streambuf& bytes) {
    TextDecoder text(bytes);
    while (const auto character = text.next()) take(*character);
    end_line();
    if (rows_ == 0) {
      throw std::invalid_argument(fmt::format("{} has no cells; {}", source_, kHowToDraw));
    }
    return Board::from_mask(rows_, cols_, blocked_);
  }

 private:
  static constexpr std::string_view kHowToDraw =
      "draw one row a line, with '.' for an open cell and '#' for a blocked one";
  // Includes the no-break and zero-width spaces of web pages, and DOS's end-of-file mark.
  static constexpr std::u32string_view kPadding = U" \t,;|\"\u00A0\u200B\x1A";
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
    } else if (kPadding.find(character) == std::u32string_view::npos) {
      const bool printable = character > U' ' && character <= U'~';
      refuse(fmt::format("holds {}, which is not a cell; {}",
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
    since_last_cell_ = 0;
  }

  void end_line() {
    if (cells_in_line_ > 0) {
      if (++rows_ == 1) {
        cols_ = cells_in_line_;
        first_line_ = line_;
      } else if (cells_in_line_ != cols_) {
        refuse(fmt::format("has {}, but line {} has {}; fill the shorter rows with '.' or '#'",
                           counted(cells_in_line_, "cell"), first_line_, cols_));
      }
    }
    cells_in_line_ = 0;
    ++line_;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw std::invalid_argument(fmt::format("line {} of {} {}", line_, source_, fault));
  }

  std::string source_;
  std::vector<bool> blocked_;
  int rows_ = 0;
  int cols_ = 0;
  int cells_in_line_ = 0;
  int since_last_cell_ = 0;
  std::int64_t line_ = 1;
  std::int64_t first_line_ = 1;
};

}  // namespace

Board read_board_file(const std::filesystem::path& path) {
  const std::string name = in_quotes(path.string());
  std::error_code cause;
  if (std::filebuf file; file.open(path, std::ios::in | std::ios::binary) != nullptr) {
    try {
      return DrawingReader(name).read(file);
    } catch (const std::ios::failure& failure) {
      cause = failure.code();
    }
  } else {
    cause.assign(errno, std::generic_category());
  }
  throw std::invalid_argument(
      fmt::format("cannot read the board file {} ({}); check the path", name, cause.message()));
}

Board parse_board_drawing(std::string_view drawing) {
  std::stringbuf bytes{std::string(drawing)};
  return DrawingReader("the drawing").read(bytes);
}

}  // namespace knightwalk
