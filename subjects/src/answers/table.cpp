#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/answers/statements.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// "(3, 2, 0, 0, 0.0625)," without what encloses it.
std::string_view unwrapped(std::string_view line) {
  const std::string_view row = trimmed(line.substr(0, line.find_last_not_of(" \t,;") + 1));
  for (const std::string_view pair : {"()", "[]", "{}", "``"}) {
    if (row.size() > 1 && row.front() == pair[0] && row.back() == pair[1])
      return pair[0] == '`' ? unwrapped(row.substr(1, row.size() - 2))
                            : row.substr(1, row.size() - 2);
  }
  return line;
}

std::vector<Token> numbers_in(std::string_view line) {
  std::vector<Token> numbers = tokens_of(line);
  std::erase_if(numbers, [](const Token& token) { return !token.is_number(); });
  return numbers;
}

bool is_bracketed(std::string_view line) {
  return trimmed(line).substr(0, 1).find_first_of("([{") == 0;
}

bool begins_with_a_digit(const std::string& field) {
  return field.find_first_of("0123456789") <= 1;
}

class TableReader {
 public:
  TableReader(Lines& lines, const RecordSink& sink)
      : lines_(&lines), sink_(&sink), statements_(sink) {}

  void read() {
    while (lines_->next()) {
      line_ = lines_->whole_line();
      if ((!has_begun_ && takes_header()) || skips_comment()) continue;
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
      sink_->take(record_, lines_->number());
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    has_begun_ = true;
    if (std::exchange(follows_statement_, false)) statements_.end_case();
    return {};
  }

  [[nodiscard]] bool looks_like_a_row() const {
    if (sink_->kind == FileKind::runs) return true;
    // A state's name may be any text.
    if (header_ && fields_.size() == header_->size() && !record_[Role::start].empty() &&
        (separator_ != ' ' || parse_probability(record_[Role::answer])))
      return true;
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
    return follows_statement_ && statements_.read(lines_->whole_line(), lines_->number());
  }

  /// Returns whether the whole line is a comment, and otherwise cuts off any at its end.
  bool skips_comment() {
    // Rust's attributes are no comments.
    if (is_comment(line_) && !trimmed(line_).starts_with("#[test]")) {
      if (header_ && line_.find("# ") == std::string::npos && split_line(line_, separator_) &&
          fields_.size() == header_->size()) {
        const std::optional<Role> first = header_->first_role();
        if (first == Role::start && take_row().empty()) return true;
        if (first.value_or(Role::name) == Role::name && line_.starts_with('#'))
          throw BadInput("it may be a comment or a case; remove the '#', or put a space after it");
      }
      // A heading may be a label, and a comment may give the answer to the call above it.
      const std::string text = folded(line_);
      const bool is_label = text.find("input") != std::string::npos &&
                            text.find_first_of("0123456789") >= text.size() - 2;
      if (could_be_a_case(line_) || may_state_a_result(line_)) {
        sink_->pass_over("a comment", lines_->number());
      } else if (is_label || statements_.awaits_answer()) {
        takes_statement();
      }
      return true;
    }
    line_ = without_comment(line_);
    return false;
  }

  bool takes_header() {
    for (const char separator : kFieldSeparators) {
      if (!split_line(line_, separator) || fields_.empty()) continue;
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
          names < std::min<std::ptrdiff_t>(2, std::ssize(split(line_, kFieldSeparators))))
        continue;
      if (const auto columns = Columns::named(fields_, sink_->kind, sink_->states)) {
        header_ = columns;
        has_begun_ = true;
        separator_ = separator;
        is_header_set_in_ = line_.starts_with(" ") || line_.starts_with('"');
        record_ = {};
        return true;
      }
    }
    return false;
  }

  void skip_prose() {
    follows_unknown_header_ =
        std::any_of(kFieldSeparators.begin(), kFieldSeparators.end(), [&](char separator) {
          split_line(line_, separator);
          return std::count_if(fields_.begin(), fields_.end(), [&](const std::string& field) {
                   return Columns::is_name(field, sink_->kind);
                 }) >= (separator == ' ' ? 3 : 2);
        });
    // A whole number or two, as in "Example 2" or "1 <= n <= 25", are nothing like a case.
    const std::vector<Token> numbers = numbers_in(line_);
    if (numbers.size() > 2 ||
        !std::all_of(numbers.begin(), numbers.end(), std::mem_fn(&Token::is_whole_number)))
      sink_->pass_over(has_begun_ || statements_.has_found_cases() ? "text" : "a title",
                       lines_->number());
  }

  /// False if the line ends inside quotes.
  bool split_line(std::string_view line, char separator) {
    const Fields fields = splitter_.split(line, separator);
    fields_.assign(fields.begin(), fields.end());
    return !splitter_.is_quote_open();
  }

  /// Each row finds its own separator, so that the first does not decide for the others.
  void split_without_header() { split_line(unwrapped(line_), separator_of(unwrapped(line_))); }

  void split_under_header() {
    if (!split_line(line_, separator_)) {
      lines_->complete_quotes(separator_);
      line_ = lines_->whole_line();
      split_line(line_, separator_);
    }
    // R and pandas give their index no heading.
    if (fields_.size() == header_->size() + 1 && is_header_set_in_ && !fields_.back().empty() &&
        (separator_ == ' ' || line_.starts_with('"')) && whole_number_in(fields_.front()))
      fields_.erase(fields_.begin());
  }

  Lines* lines_;
  const RecordSink* sink_;
  StatementReader statements_;
  bool follows_statement_ = false;
  Columns unnamed_ = Columns::unnamed();
  std::optional<Columns> header_;
  char separator_ = ',';
  bool has_begun_ = false;
  bool follows_unknown_header_ = false;
  /// Whether it is indented or quoted.
  bool is_header_set_in_ = false;
  /// Without a comment at its end.
  std::string_view line_;
  Splitter splitter_;
  std::vector<std::string> fields_;
  Record record_;
};

}  // namespace

void read_table(Lines& lines, const RecordSink& sink) { TableReader(lines, sink).read(); }

}  // namespace knightwalk::subjects_detail
