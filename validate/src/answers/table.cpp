#include <algorithm>
#include <stdexcept>

#include "answers/formats.hpp"
#include "knightwalk/model/limits.hpp"

namespace knightwalk {
namespace {

/// In the order in which they are tried. A space stands for any run of spaces and tabs.
constexpr std::string_view kSeparators = "\t;,| ";
constexpr std::string_view kSpaces = " \t";

/// Reads from after an opening quote to after the closing one. False if there is none.
bool read_quoted(std::string_view line, std::size_t& at, std::string& field) {
  while (at < line.size()) {
    const char letter = line[at++];
    if (letter == '"' && !line.substr(at).starts_with('"')) return true;
    if (letter == '"') ++at;
    field += letter;
  }
  return false;
}

/// False if the line ends inside quotes.
bool split_fields(std::string_view line, char separator, std::vector<std::string>& fields) {
  const std::string_view ends = separator == ' ' ? kSpaces : std::string_view(&separator, 1);
  fields.clear();
  for (std::size_t at = 0; at <= line.size();) {
    at = std::min(line.find_first_not_of(separator == '\t' ? " " : kSpaces, at), line.size());
    if (separator == ' ' && at == line.size()) break;
    std::string& field = fields.emplace_back();
    if (at < line.size() && line[at] == '"' && !read_quoted(line, ++at, field)) return false;
    const std::size_t end = std::min(line.find_first_of(ends, at), line.size());
    field += line.substr(at, end - at);
    field.erase(field.find_last_not_of(kSpaces) + 1).erase(0, field.find_first_not_of(kSpaces));
    at = end + 1;
  }
  return true;
}

bool is_blank(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"-:=+") == std::string_view::npos;
}

bool is_comment(std::string_view line) {
  line.remove_prefix(line.find_first_not_of(" \t\""));
  // A spreadsheet's error in the first column must not make its row vanish.
  for (const std::string_view error :
       {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with("//");
}

bool looks_whole(const std::string& field) {
  return !field.empty() && field.find_first_not_of("0123456789.eE_+-") == std::string::npos &&
         field.find('-', 1) == std::string::npos && field.find_first_of("0123456789") <= 1;
}

class TableReader {
 public:
  TableReader(LineReader& lines, const TakeRecord& take) : lines_(&lines), take_(&take) {}

  void read() {
    while (lines_->next(line_)) {
      if (is_blank(line_) || (!columns_ && !begins_the_table()) || skips_comment()) continue;
      split_whole_row();
      try {
        columns_->fill(record_, fields_);
        (*take_)(record_);
      } catch (const std::invalid_argument&) {
        // Files that were joined have a header in the middle.
        if (!takes_header()) throw;
      }
    }
  }

 private:
  /// Returns whether the whole line is a comment, and otherwise cuts off any at its end.
  bool skips_comment() {
    if (is_comment(line_)) {
      const bool is_like_an_id =
          line_.find("# ") == std::string::npos && split_fields(line_, separator_, fields_);
      if (!is_like_an_id || !columns_->could_be_a_case(fields_)) return true;
      throw std::invalid_argument(
          "it may be a comment or a case; remove the '#', or put a space after it");
    }
    const std::size_t at = std::min(line_.find(" # "), line_.find(" // "));
    const std::string signs_of_a_field = separator_ == ' ' ? "\"" : std::string{'"', separator_};
    if (at != std::string::npos && line_.find_first_of(signs_of_a_field, at) == std::string::npos)
      line_.resize(at);
    return false;
  }

  bool takes_header() {
    for (const char separator : kSeparators) {
      if (!split_fields(line_, separator, fields_)) continue;
      if (separator == ' ' && fields_.front() == "#") fields_.erase(fields_.begin());
      if (const auto columns = Columns::named(fields_)) {
        columns_ = columns;
        separator_ = separator;
        return true;
      }
    }
    return false;
  }

  /// Returns whether the line is the first case of a table without a header. What comes before a
  /// table is a title, unless it has several numbers, for then it would be a case that got lost.
  bool begins_the_table() {
    if (takes_header() || is_comment(line_)) return false;
    for (const char separator : kSeparators) {
      if (!split_fields(line_, separator, fields_)) continue;
      const auto leading =
          std::find_if_not(fields_.begin(), fields_.end(), looks_whole) - fields_.begin();
      const bool is_mistyped =
          fields_.size() == 5 &&
          std::count_if(fields_.begin(), fields_.end(), looks_whole) >= (separator == ' ' ? 4 : 3);
      if (leading < 3 && !is_mistyped) continue;
      if (has_unknown_header_) {
        throw std::invalid_argument(
            "the line above it does not name its columns in a way that is known; use n, k, row, "
            "col and probability");
      }
      columns_ = Columns::unnamed();
      separator_ = separator;
      return true;
    }
    has_unknown_header_ = std::any_of(kSeparators.begin(), kSeparators.end(), [&](char separator) {
      split_fields(line_, separator, fields_);
      return std::count_if(fields_.begin(), fields_.end(), Columns::is_name) >=
             (separator == ' ' ? 3 : 2);
    });
    return false;
  }

  /// A quoted field may go on over several lines.
  void split_whole_row() {
    for (std::string more; !split_fields(line_, separator_, fields_);
         line_.append(" ").append(more)) {
      if (line_.size() > kMaxLineBytes || !lines_->next(more)) {
        throw std::invalid_argument(
            "a quote that was opened before this is never closed; close it");
      }
    }
  }

  LineReader* lines_;
  const TakeRecord* take_;
  std::optional<Columns> columns_;
  char separator_ = ',';
  bool has_unknown_header_ = false;
  std::string line_;
  std::vector<std::string> fields_;
  Record record_;
};

}  // namespace

void read_table(LineReader& lines, const TakeRecord& take) { TableReader(lines, take).read(); }

}  // namespace knightwalk
