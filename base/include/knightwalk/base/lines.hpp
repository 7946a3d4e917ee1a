/// The lines of a text file and their fields, by the rules that all of knightwalk's readers share.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/limits.hpp"

namespace knightwalk {

/// In the order in which they are tried. A space stands for any run of spaces and tabs.
inline constexpr std::string_view kFieldSeparators = "\t;|, ";

/// The limit of a line that holds a row of a matrix, or all of a list.
inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 26U;

using Fields = std::span<const std::string_view>;

/// Without the spaces and tabs around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// With plain spaces and minus signs, and ASCII for its full-width forms, as Lines gives all text.
[[nodiscard]] std::string plain_text(std::string_view text);

/// An empty row, a rule such as |---|, a fence of Markdown, or Excel's sep= line.
[[nodiscard]] bool is_blank(std::string_view line);
/// A line that begins with #, % or //.
[[nodiscard]] bool is_comment(std::string_view line);
/// Cuts off a comment at the end, unless that may be part of a field.
[[nodiscard]] std::string_view without_comment(std::string_view line);

/// Such as #DIV/0!.
[[nodiscard]] bool is_spreadsheet_error(std::string_view field);
/// What parse_probability() reads, true and false. NaN for a word such as NA.
[[nodiscard]] std::optional<double> number_in(std::string_view field);
/// In digits, and so not one of the words that number_in() reads, which may be a name too.
[[nodiscard]] bool is_number(std::string_view field);

/// The separator that a row has, judged by that row alone.
[[nodiscard]] char separator_of(std::string_view line);

/// Cuts lines into fields, without their quotes, their padding or Markdown's marks.
class Splitter {
 public:
  /// The fields last until the next call, and no longer than the line.
  Fields split(std::string_view line, char separator);
  /// Whether the last line ended inside quotes.
  [[nodiscard]] bool is_quote_open() const { return is_quote_open_; }

 private:
  std::size_t add_quoted(std::string_view line, std::size_t at, char separator);

  std::vector<std::string_view> fields_;
  std::string unquoted_;
  bool is_quote_open_ = false;
};

class Lines {
 public:
  /// The blank lines that next() passed over.
  struct Blanks {
    bool any = false;
    /// The last of those that was a spreadsheet's empty row, and that row's separator.
    std::uint32_t empty_row = 0;
    char separator = ' ';
  };

  /// `bytes_in_all` is 0 if it is not known.
  explicit Lines(std::streambuf& bytes, std::uint64_t bytes_in_all = 0)
      : reader_(bytes), bytes_in_all_(bytes_in_all) {}

  /// At first a line may have kMaxLineBytes, and the file any number.
  void allow_line_bytes(std::size_t most) { most_line_bytes_ = most; }
  void allow_file_bytes(std::uint64_t most) { most_file_bytes_ = most; }

  /// Goes to the next line that is not blank. Returns false at the end.
  bool next();
  /// The same, but it skips comments too.
  bool next_data();
  /// Goes to the next line of any kind, or to the next part of one that is over kMaxLineBytes.
  bool next_part();
  [[nodiscard]] bool ends_its_line() const { return line_.ends_line; }
  /// Joins the next lines to this one, for as long as a quoted field goes on.
  void complete_quotes(char separator);

  /// The parts that next_part() will come to, from 0, and those of them that are data.
  [[nodiscard]] std::optional<std::string_view> peek(std::size_t ahead);
  [[nodiscard]] std::string_view peek_data(std::size_t ahead = 0);

  /// Without the spaces around it. Empty at the end.
  [[nodiscard]] std::string_view text() const { return trimmed(line_.text); }
  [[nodiscard]] std::string_view whole_line() const { return line_.text; }
  [[nodiscard]] std::uint32_t number() const { return number_; }
  /// Between spaces. They last until the next call.
  Fields words() { return splitter_.split(line_.text, ' '); }
  [[nodiscard]] Blanks take_blanks() { return std::exchange(blanks_, {}); }
  [[nodiscard]] std::uint64_t bytes_in_all() const { return bytes_in_all_; }

 private:
  struct Part {
    std::string text{};
    bool ends_line = true;
  };

  bool read(Part& part);
  bool next_line();

  CharacterReader reader_;
  std::uint64_t bytes_in_all_;
  std::uint64_t bytes_read_ = 0;
  std::size_t most_line_bytes_ = kMaxLineBytes;
  std::uint64_t most_file_bytes_ = UINT64_MAX;
  Part line_;
  std::deque<Part> ahead_;
  std::uint32_t number_ = 0;
  Splitter splitter_;
  Blanks blanks_;
};

/// A fault that lies on another line than the one that was read last.
struct LineFault : BadInput {
  LineFault(std::int64_t on_line, const std::string& fault) : BadInput(fault), line(on_line) {}
  std::int64_t line;
};

/// Puts the line's number and `name` before any std::invalid_argument that `read` throws.
void read_numbered(std::streambuf& bytes, std::uint64_t bytes_in_all, std::string_view name,
                   const std::function<void(Lines&)>& read);

/// 0 for a pipe, or a file that cannot be read.
[[nodiscard]] std::uint64_t size_of_file(const std::filesystem::path& path);

}  // namespace knightwalk
