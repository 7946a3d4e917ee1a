// How a line is cut into fields, and which of those are numbers.
#include "knightwalk/base/lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/src/layout.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

/// It bounds the depth of unmarked().
constexpr std::size_t kLongestMarked = 256;

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

std::size_t end_of_field(std::string_view line, std::size_t at, char separator) {
  const char other = separator == ' ' ? '\t' : separator;
  while (at < line.size() && line[at] != separator && line[at] != other) ++at;
  return at;
}

bool begins_a_mark(char letter) {
  return letter == '*' || letter == '\'' || letter == '[' || letter == '`';
}

/// Without Markdown's marks, Python's quotes, or the brackets of R's [1,] and [,1].
std::string_view unmarked(std::string_view field) {
  if (field.empty() || field.size() > kLongestMarked) return field;
  constexpr std::array<std::array<std::string_view, 2>, 5> kMarks{
      {{"*", "*"}, {"'", "'"}, {"[,", "]"}, {"[", ",]"}, {"`", "`"}}};
  for (const auto& [before, after] : kMarks) {
    // Stars alone are Fortran's overflow.
    if (field.size() > before.size() + after.size() && field.starts_with(before) &&
        field.ends_with(after) && field.find_first_not_of('*') != std::string_view::npos) {
      field.remove_suffix(after.size());
      return unmarked(trimmed(field.substr(before.size())));
    }
  }
  return field;
}

/// The signs that a line was cut at the wrong separator.
bool is_miscut(std::string_view field) {
  if (field.ends_with(',') || field.ends_with(';')) return true;
  if (field.find(' ') == std::string_view::npos) return false;
  Splitter splitter;
  const Fields words = splitter.split(field, ' ');
  return std::ranges::count_if(words, is_number) >= std::min<std::ptrdiff_t>(std::ssize(words), 3);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool is_spreadsheet_error(std::string_view field) {
  return field.starts_with('#') &&
         is_among(field, "|#div/0!|#n/a|#name?|#null!|#num!|#ref!|#value!|#spill!|#error!|");
}

std::optional<double> number_in(std::string_view field) {
  double value = 0;
  const auto result = std::from_chars(field.data(), field.data() + field.size(), value);
  if (result.ec == std::errc() && result.ptr == field.data() + field.size()) return value;
  if (is_among(field, "|na|n/a|n.a.|<na>|null|none|nil|nd|nodata|no data|missing|unknown|") ||
      is_spreadsheet_error(field))
    return std::nan("");
  if (is_among(field, "|true|false|")) return folded(field) == "true" ? 1 : 0;
  const std::optional<Probability> other = parse_probability(field);
  if (!other || field.ends_with(',')) return std::nullopt;
  if (other->fits_double() || other->is_zero()) return other->to_double();
  // One that is too small for a double must not pass for 0.
  return other->exponent() < 0 ? std::numeric_limits<double>::denorm_min() : HUGE_VAL;
}

bool is_number(std::string_view field) {
  return field.find_first_of("0123456789") < 3 && number_in(field).has_value();
}

char separator_of(std::string_view line) {
  Splitter splitter;
  char first_that_cuts = ' ';
  for (const char separator : kFieldSeparators) {
    if (separator != ' ' && line.find(separator) == std::string_view::npos) continue;
    const Fields all = splitter.split(line, separator);
    if (all.size() < 2 || (separator != ' ' && std::ranges::any_of(all, is_miscut))) continue;
    const Fields fields = filled(all);
    if (!fields.empty() && number_in(fields.back())) return separator;
    if (first_that_cuts == ' ') first_that_cuts = separator;
  }
  return first_that_cuts;
}

/// Reads from after the opening quote, and returns the end of the field.
std::size_t Splitter::add_quoted(std::string_view line, std::size_t at, char separator) {
  unquoted_.reserve(line.size());
  const std::size_t first = unquoted_.size();
  for (is_quote_open_ = true; is_quote_open_ && at < line.size(); ++at) {
    // A quote within is doubled, or has R's backslash.
    const bool is_escape = line.substr(at + 1).starts_with('"') &&
                           (line[at] == '"' || (line[at] == '\\' && separator == ' '));
    if (is_escape) ++at;
    is_quote_open_ = is_escape || line[at] != '"';
    if (is_quote_open_) unquoted_ += line[at];
  }
  const std::size_t end = end_of_field(line, at, separator);
  unquoted_ += line.substr(at, end - at);
  fields_.push_back(trimmed(std::string_view(unquoted_).substr(first)));
  return end;
}

Fields Splitter::split(std::string_view line, char separator) {
  fields_.clear();
  unquoted_.clear();
  is_quote_open_ = false;
  if (separator == '|' && trimmed(line).starts_with('|')) {
    line = trimmed(line).substr(1);
    if (line.ends_with('|')) line.remove_suffix(1);
  }
  const char padding = separator == '\t' ? ' ' : '\t';
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && (line[at] == ' ' || line[at] == padding)) ++at;
    if (at == line.size() && separator == ' ') break;
    const char first = at < line.size() ? line[at] : ' ';
    if (first == '"') {
      at = add_quoted(line, at + 1, separator);
      continue;
    }
    const char* const begin = line.data() + at;
    at = end_of_field(line, at, separator);
    const char* end = line.data() + at;
    while (end > begin && is_space(end[-1])) --end;
    const std::string_view field(begin, end);
    fields_.push_back(begins_a_mark(first) ? unmarked(field) : field);
  }
  return fields_;
}

}  // namespace knightwalk
