#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/answers/statements.hpp"

namespace knightwalk::subjects_detail {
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

/// Without the spaces around it, or Markdown's marks for code and emphasis.
void trim(std::string& field) {
  constexpr std::string_view kPadding = " \t`*";
  const std::size_t first = field.find_first_not_of(kPadding);
  if (first == std::string::npos && field.find('*') != std::string::npos)
    return;  // Fortran's overflow.
  field.erase(field.find_last_not_of(kPadding) + 1).erase(0, first);
}

/// False if the line ends inside quotes.
bool split_fields(std::string_view line, char separator, std::vector<std::string>& fields) {
  const auto is_end = [&](char letter) {
    return letter == separator || (separator == ' ' && letter == '\t');
  };
  fields.clear();
  for (std::size_t at = 0; at <= line.size();) {
    at = std::min(line.find_first_not_of(separator == '\t' ? " " : kSpaces, at), line.size());
    if (separator == ' ' && at == line.size()) break;
    std::string& field = fields.emplace_back();
    if (at < line.size() && line[at] == '"') {
      if (!read_quoted(line, ++at, field)) return false;
    }
    const std::size_t end = std::find_if(line.begin() + at, line.end(), is_end) - line.begin();
    field += line.substr(at, end - at);
    trim(field);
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
  // Rust's attributes are no comments.
  return (line.starts_with('#') && !line.starts_with("#[test]")) || line.starts_with("//");
}

/// "(3, 2, 0, 0, 0.0625)," and "| 3 | 2 | 0 | 0 | 0.0625 |" without what encloses them.
std::string_view unwrapped(std::string_view line) {
  const std::size_t first = line.find_first_not_of(kSpaces);
  const std::size_t last = line.find_last_not_of(" \t,;");
  for (const std::string_view pair : {"()", "[]", "{}", "||"}) {
    if (first < last && last != std::string_view::npos && line[first] == pair[0] &&
        line[last] == pair[1])
      return line.substr(first + 1, last - first - 1);
  }
  return line;
}

std::vector<Token> numbers_in(std::string_view line) {
  std::vector<Token> numbers = tokens_of(line);
  std::erase_if(numbers, [](const Token& token) { return !token.is_number(); });
  return numbers;
}

bool is_bracketed(std::string_view line) {
  const std::size_t first = line.find_first_not_of(kSpaces);
  return line[first] == '(' || line[first] == '[' || line[first] == '{';
}

bool begins_with_a_digit(const std::string& field) {
  return field.find_first_of("0123456789") <= 1;
}

class TableReader {
 public:
  TableReader(LineReader& lines, const RecordSink& sink)
      : lines_(&lines), sink_(&sink), statements_(sink) {}

  void read() {
    while (lines_->next(line_)) {
      whole_line_ = line_;
      if (is_blank(line_) || (!has_begun_ && takes_header()) || skips_comment()) continue;
      read_line();
    }
    statements_.end_case();
  }

 private:
  /// A line is a row if it can be, and else a header, a statement or prose.
  void read_line() {
    const bool is_tuple = !header_ && is_bracketed(line_);
    if (is_tuple && takes_statement()) return;
    const bool may_be_a_row = has_begun_ || could_be_a_case(line_);
    std::string fault;
    if (may_be_a_row && follows_unknown_header_ && !has_begun_) {
      fault = "the line above it does not name its columns in a way that is known; use " +
              std::string(usual_columns(sink_->kind));
    } else if (may_be_a_row) {
      fault = take_row();
      if (fault.empty()) return;
    }
    const bool is_faulty = may_be_a_row && looks_like_a_row();
    // Files that were joined have a header in the middle.
    if ((may_be_a_row && takes_header()) || (!is_tuple && takes_statement())) return;
    if (is_faulty) throw BadInput(fault);
    if (may_state_a_result(line_))
      throw BadInput(fmt::format(
          "it may state a result, but cannot be read as one; write it as {}, or begin it with '# '",
          usual_columns(sink_->kind)));
    skip_prose();
  }

  /// Returns what is wrong with the line as a row, if anything is.
  std::string take_row() {
    header_ ? split_under_header() : split_without_header();
    try {
      (header_ ? *header_ : unnamed_).fill(record_, fields_);
      if (header_ && is_bracketed(line_) && !parse_probability(record_[Role::answer]))
        return "it has no answer; complete or remove it";
      sink_->take(record_, lines_->line_number());
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    has_begun_ = true;
    if (std::exchange(follows_statement_, false)) statements_.end_case();
    return {};
  }

  [[nodiscard]] bool looks_like_a_row() const {
    if (sink_->kind == FileKind::runs) return true;
    // Any call has commas, but it takes four numbers to be a case.
    if (could_be_a_case(line_))
      return line_.find('(') == std::string::npos || numbers_in(line_).size() >= 4;
    const auto first = std::find_if(fields_.begin(), fields_.end(),
                                    [](const std::string& field) { return !field.empty(); });
    if (first == fields_.end() || first->find_first_of("0123456789") != 0 || first->ends_with('.'))
      return false;
    const bool is_cut_short =
        header_ && separator_ != ' ' && fields_.size() > 1 && parse_probability(*first);
    return is_cut_short || fields_.size() == (header_ ? *header_ : unnamed_).size();
  }

  bool takes_statement() {
    follows_statement_ = sink_->kind == FileKind::answers;
    return follows_statement_ && statements_.read(whole_line_, lines_->line_number());
  }

  /// Returns whether the whole line is a comment, and otherwise cuts off any at its end.
  bool skips_comment() {
    if (is_comment(line_)) {
      if (header_ && header_->ignores_the_first() && line_.find("# ") == std::string::npos &&
          split_fields(line_, separator_, fields_) && fields_.size() == header_->size()) {
        throw BadInput("it may be a comment or a case; remove the '#', or put a space after it");
      }
      // A heading may be a label, and a comment may give the answer to the call above it.
      const std::string text = folded(line_);
      const bool is_label = text.find("input") != std::string::npos &&
                            text.find_first_of("0123456789") >= text.size() - 2;
      if (could_be_a_case(line_) || may_state_a_result(line_)) {
        sink_->pass_over("a comment", lines_->line_number());
      } else if (is_label || statements_.awaits_answer()) {
        takes_statement();
      }
      return true;
    }
    const std::size_t at = std::min(line_.find(" # "), line_.find(" // "));
    std::string signs_of_a_field = "\"";
    if (header_ && separator_ != ' ') signs_of_a_field += separator_;
    if (at != std::string::npos && line_.find_first_of(signs_of_a_field, at) == std::string::npos)
      line_.resize(at);
    return false;
  }

  bool takes_header() {
    for (const char separator : kSeparators) {
      if (!split_fields(line_, separator, fields_) || fields_.empty()) continue;
      // Values with their names are no header, and nor are the parameters of a function.
      if (std::count_if(fields_.begin(), fields_.end(), begins_with_a_digit) >= 3 &&
          could_be_a_case(line_) && line_.find_first_of(":=([{") != std::string::npos)
        return false;
      if (fields_[0].find('(') != std::string::npos && fields_[0].find(')') == std::string::npos)
        return false;
      if (separator == ' ' && fields_.front() == "#") fields_.erase(fields_.begin());
      // A title may hold a word such as "estimate", so a header of runs needs two names, or one
      // alone.
      const auto is_name = [&](const std::string& field) {
        return Columns::is_name(field, sink_->kind);
      };
      const auto names = std::count_if(fields_.begin(), fields_.end(), is_name);
      if (sink_->kind == FileKind::runs &&
          names < std::min<std::ptrdiff_t>(2, std::ssize(split(line_, kSeparators))))
        continue;
      if (const auto columns = Columns::named(fields_, sink_->kind)) {
        header_ = columns;
        has_begun_ = true;
        separator_ = separator;
        record_ = {};
        return true;
      }
    }
    return false;
  }

  void skip_prose() {
    follows_unknown_header_ =
        std::any_of(kSeparators.begin(), kSeparators.end(), [&](char separator) {
          split_fields(line_, separator, fields_);
          return std::count_if(fields_.begin(), fields_.end(), [&](const std::string& field) {
                   return Columns::is_name(field, sink_->kind);
                 }) >= (separator == ' ' ? 3 : 2);
        });
    // A whole number or two, as in "Example 2" or "1 <= n <= 25", are nothing like a case.
    const std::vector<Token> numbers = numbers_in(line_);
    if (numbers.size() > 2 ||
        !std::all_of(numbers.begin(), numbers.end(), std::mem_fn(&Token::is_whole_number)))
      sink_->pass_over(has_begun_ || statements_.has_found_cases() ? "text" : "a title",
                       lines_->line_number());
  }

  /// Each row finds its own separator, so that the first does not decide for the others.
  void split_without_header() {
    const std::string_view row = unwrapped(line_);
    char best = ' ';
    std::ptrdiff_t most_numbers = 0;
    for (const char separator : kSeparators) {
      if (row.find(separator) == std::string_view::npos || !split_fields(row, separator, fields_))
        continue;
      const auto numbers = std::count_if(fields_.begin(), fields_.end(), begins_with_a_digit);
      if (numbers >= 4) return;
      if (numbers > most_numbers) best = separator;
      most_numbers = std::max(most_numbers, numbers);
    }
    split_fields(row, best, fields_);
  }

  /// A quoted field may go on over several lines.
  void split_under_header() {
    for (std::string more; !split_fields(line_, separator_, fields_);
         line_.append(" ").append(more)) {
      const bool goes_on = line_.size() <= kMaxLineBytes && lines_->next(more);
      // Two stray quotes would otherwise swallow the rows between them.
      if (!goes_on || (could_be_a_case(line_) && could_be_a_case(more))) {
        throw BadInput("a quote that was opened before this is never closed; close it");
      }
    }
  }

  LineReader* lines_;
  const RecordSink* sink_;
  StatementReader statements_;
  bool follows_statement_ = false;
  Columns unnamed_ = Columns::unnamed();
  std::optional<Columns> header_;
  char separator_ = ',';
  bool has_begun_ = false;
  bool follows_unknown_header_ = false;
  /// Without a comment at its end, and with it.
  std::string line_;
  std::string whole_line_;
  std::vector<std::string> fields_;
  Record record_;
};

}  // namespace

void read_table(LineReader& lines, const RecordSink& sink) { TableReader(lines, sink).read(); }

}  // namespace knightwalk::subjects_detail
