#include "base/src/layout.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace base_detail {
namespace {

using Line = Table::Line;

bool is_whole_number(std::string_view field) {
  return is_number(field) && std::fmod(number_in(field).value_or(0), 1) == 0;
}

/// What kinds of field a line has.
struct Shape {
  Shape(std::string_view line, char between) : separator(between) {
    Splitter splitter;
    const Fields fields = filled(splitter.split(line, separator));
    width = std::ssize(fields);
    for (const std::string_view field : fields) {
      if (!field.empty()) ++(number_in(field) ? values : (is_word(field) ? words : others));
    }
    begins_with_a_value = !fields.empty() && number_in(fields.front());
    const double last = fields.empty() ? 2 : number_in(fields.back()).value_or(2);
    ends_with_a_chance = last < 1 || (last == 1 && separator != ' ');
  }

  /// Whether it cannot be a title above rows like `usual`.
  [[nodiscard]] bool is_a_row(const Shape& usual) const {
    return values > words + others || (begins_with_a_value && words == 0) ||
           (values > 0 && width == usual.width &&
            (words <= usual.words || begins_with_a_value || ends_with_a_chance));
  }

  char separator;
  std::ptrdiff_t width = 0;
  std::ptrdiff_t values = 0;
  std::ptrdiff_t words = 0;
  std::ptrdiff_t others = 0;
  bool begins_with_a_value = false;
  bool ends_with_a_chance = false;
};

/// That of the last line in the run of like lines that holds the most values.
Shape usual_shape(std::span<const Table::Line> lines) {
  Shape best("", ' ');
  Shape last = best;
  std::ptrdiff_t most = 0;
  std::ptrdiff_t in_run = 0;
  for (const Table::Line& line : lines) {
    const Shape shape(line.text, separator_of(line.text));
    if (shape.separator != last.separator || shape.width != last.width) in_run = 0;
    in_run += shape.values;
    if (shape.values > 0 ? in_run >= most : most == 0) best = shape;
    most = std::max(most, in_run);
    last = shape;
  }
  return best;
}

/// Numbers that name columns are whole, or else in order, as coordinates are.
bool may_be_names(std::span<const std::string> names) {
  std::vector<double> numbers;
  for (const std::string& name : names) {
    if (is_number(name)) numbers.push_back(number_in(name).value_or(0));
  }
  const auto is_whole = [](double number) { return number == std::floor(number); };
  return numbers.empty() ||
         (are_distinct(numbers) &&
          (std::ranges::all_of(numbers, is_whole) ||
           (numbers.size() == names.size() && numbers.size() > 1 &&
            (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater())) &&
            std::max(std::abs(numbers.front()), std::abs(numbers.back())) > 1)));
}

/// Whether a line that could be a row differs from the row below it as headings do.
bool stands_out(const Names& names, const Names& below) {
  if (counts_up(names)) return names.size() > 1;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == 0 && names[0].empty()) return !below[0].empty();
    if (is_word(names[i]) && is_number(below[i])) return true;
  }
  return is_word(names[0]) && std::ranges::count(names.begin() + 1, names.end(), below[0]) > 0 &&
         std::all_of(below.begin() + 1, below.end(), is_number);
}

/// "Transition matrix, yearly" is a phrase, and "Well,Ill" a list.
bool is_phrase(std::string_view line, char separator) {
  return separator == ' ' || line.find(", ") != std::string_view::npos;
}

/// Looks for the headings around the first line that is surely no title.
class HeadingFinder {
 public:
  HeadingFinder(std::span<const Line> lines, char separator, std::size_t first)
      : lines_(lines), separator_(separator), layout_{separator, first, first} {}

  Layout find(std::string_view comment, const Table::KnowsHeadings& knows) && {
    const std::size_t first = layout_.first_row;
    for (std::size_t at = first + 1; knows && at-- > 0;) {
      if (at < lines_.size() && takes_known(lines_[at], at + 1, knows)) return found_at(at);
    }
    const Names row = fields_at(first);
    // NumPy puts its headings in a comment.
    const Line remark{std::string(comment), row.empty() ? 0 : lines_[first].number - 1};
    if (knows && !row.empty() && takes_known(remark, first, knows)) return layout_;
    for (const std::size_t at : likely_lines(first)) {
      if (at < lines_.size() && takes(lines_[at], at + 1)) return found_at(at);
    }
    const Shape shape(comment, separator_);
    if (!is_phrase(comment, separator_) && shape.width == std::ssize(row) && shape.values == 0 &&
        takes(remark, first))
      return layout_;
    for (std::size_t at = first; at > 0 && at < lines_.size() && may_be_a_row(at - 1); --at) {
      layout_.titles = layout_.first_row = at - 1;
      if (at > 1 && takes(lines_[at - 2], at - 1)) return found_at(at - 2);
    }
    return layout_;
  }

 private:
  [[nodiscard]] Names fields_at(std::size_t at) const {
    return at < lines_.size() ? fields_in(lines_[at].text, separator_) : Names();
  }

  Layout found_at(std::size_t at) {
    layout_.titles = at;
    layout_.first_row = at + 1;
    return layout_;
  }

  /// The likeliest first.
  [[nodiscard]] std::vector<std::size_t> likely_lines(std::size_t first) const {
    const Names row = fields_at(first);
    std::vector<std::size_t> lines;
    if (!row.empty() && first + 1 < lines_.size() &&
        (row[0].empty() || is_set_in(lines_[first].text, lines_[first + 1].text)))
      lines.push_back(first);
    // Faulty rows may stand between the headings and the first sound one, which they name.
    for (std::size_t at = first;
         separator_ != ' ' && !row.empty() && is_word(row[0]) && at-- > 0;) {
      const Names names = fields_at(at);
      if (names.size() > 2 && std::ranges::count(names, row[0]) > 0) lines.push_back(at);
    }
    if (first > 0) lines.push_back(first - 1);
    lines.push_back(first);
    return lines;
  }

  /// However wrong its fields are, the line just above a row may be one too.
  [[nodiscard]] bool may_be_a_row(std::size_t at) const {
    const Names fields = fields_at(at);
    if (fields.empty() || lines_[at + 1].blanks.any) return false;
    const auto is_a_chance = [](const std::string& field) {
      return number_in(field) > 0.0 && number_in(field) < 1.0;
    };
    if (separator_ == ' ')
      return !(number_in(fields.back()).value_or(2) > 1) ||
             std::ranges::any_of(fields, is_a_chance);
    return fields.size() > 1 && !is_phrase(lines_[at].text, separator_);
  }

  /// R and pandas give the rows' names no heading.
  [[nodiscard]] bool lacks_corner(const Line& line, const Names& names, std::size_t row,
                                  bool are_known) const {
    const Names below = fields_at(row);
    if (below.size() != names.size() + 1 || names[0].empty()) return false;
    Names index;
    for (std::size_t at = row; index.size() < 4 && !fields_at(at).empty(); ++at)
      index.push_back(fields_at(at).front());
    if (counts_up(index) && (is_a_series(names) || (separator_ != ',' && index.size() > 2)))
      return true;
    const Line& next = lines_[row];
    const bool is_quoted = trimmed(next.text).starts_with('"');
    const bool is_printed = is_set_in(line.text, next.text);
    // Under known headings, a field too many is rather half of a name or of a decimal.
    if (are_known) return (is_quoted || is_printed) && is_whole_number(below[0]);
    if (is_printed || std::ranges::count(names, below[0]) > 0) return true;
    return !next.blanks.any && (is_word(below[0]) || (is_quoted && !next.text.ends_with('"')));
  }

  bool takes_known(const Line& line, std::size_t row, const Table::KnowsHeadings& knows) {
    Splitter splitter;
    const Fields fields = filled(splitter.split(line.text, separator_));
    if (fields.empty() || !knows(fields)) return false;
    layout_.heading = line;
    layout_.headings.assign(fields.begin(), fields.end());
    if (lacks_corner(line, layout_.headings, row, true))
      layout_.headings.insert(layout_.headings.begin(), "");
    return true;
  }

  bool takes(const Line& line, std::size_t row) {
    Names names = fields_in(line.text, separator_);
    if (names.empty() || names.back().ends_with(':') || names.back().ends_with('=')) return false;
    if (lacks_corner(line, names, row, false)) names.insert(names.begin(), "");
    if (!may_be_names(std::span(names).subspan(is_number(names[0]) ? 0 : 1)) ||
        !head(names, line, row))
      return false;
    layout_.heading = line;
    layout_.headings = std::move(names);
    return true;
  }

  /// Headings of the wrong width are given too, to be refused, unless they read as a title.
  [[nodiscard]] bool head(const Names& names, const Line& line, std::size_t row) const {
    const Names below = fields_at(row);
    const bool fits = names.size() == below.size();
    const bool name_the_row = !below.empty() && std::ranges::count(names, below[0]) > 0;
    const bool is_set_off = row < lines_.size() && lines_[row].blanks.any;
    if (separator_ == ' ' && is_set_off && !name_the_row && !names[0].empty()) return false;
    if (std::ranges::any_of(names, [](const auto& name) { return number_in(name).has_value(); }))
      return (names[0].empty() && name_the_row) || (fits && stands_out(names, below));
    const auto count = std::ssize(names) - std::ranges::count(names, "");
    if (fits || (count > 1 && (names[0].empty() || name_the_row))) return true;
    return count > 1 && !is_set_off && !is_phrase(line.text, separator_);
  }

  std::span<const Line> lines_;
  char separator_;
  Layout layout_;
};

}  // namespace

bool is_word(std::string_view field) {
  const auto is_letter = [](unsigned char letter) {
    return letter > '~' || ((letter | 32U) >= 'a' && (letter | 32U) <= 'z');
  };
  return field.find_first_of("0123456789") != 0 && std::ranges::any_of(field, is_letter) &&
         !number_in(field);
}

Names fields_in(std::string_view line, char separator) {
  Splitter splitter;
  const Fields fields = filled(splitter.split(line, separator));
  return {fields.begin(), fields.end()};
}

bool is_note(const Table::Line& line, char separator) {
  const std::string_view text = trimmed(line.text);
  const std::vector<std::string> words = split(text, kFieldSeparators);
  if (words.empty() || !is_word(words.front())) return false;
  const auto may_be_a_value = [](const std::string& word) {
    return is_number(word) && (!is_whole_number(word) || number_in(word) < 1000);
  };
  if (separator == ' ')
    return (line.blanks.any || words.front().ends_with(':')) && words.size() > 1 &&
           !may_be_a_value(words.back()) && Shape(text, ' ').values * 2 < std::ssize(words);
  const Names fields = fields_in(text, separator);
  return std::ranges::count(fields, "") + 1 == std::ssize(fields) &&
         !may_be_a_value(words.back()) &&
         (line.blanks.any || text.find(' ') != std::string_view::npos);
}

Layout layout_of(std::span<const Line> lines, std::span<const std::string> comments,
                 const Table::KnowsHeadings& knows) {
  const std::span top = lines.first(std::min(lines.size(), kTopLines));
  const Shape usual = usual_shape(top);
  const auto is_a_row = [&](const Line& line) {
    return Shape(line.text, usual.separator).is_a_row(usual);
  };
  const std::size_t first = std::ranges::find_if(top, is_a_row) - top.begin();
  return HeadingFinder(lines, usual.separator, first).find(comments[first], knows);
}

}  // namespace base_detail

bool is_among(std::string_view word, std::string_view list) {
  return word.size() < list.size() && word.find('|') == std::string_view::npos &&
         list.find('|' + folded(word) + '|') != std::string_view::npos;
}

bool counts_up(std::span<const std::string> names) {
  double next = !names.empty() && number_in(names.front()) == 1.0 ? 1 : 0;
  return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
    return is_number(name) && number_in(name) == next++;
  });
}

bool is_a_series(std::span<const std::string> names) {
  const auto stem = [](std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
  };
  if (names.size() < 2) return false;
  return stem(names[0]) == stem(names[1]) ||
         (names[0].size() == 1 && names[1].size() == 1 && names[0][0] + 1 == names[1][0]);
}

bool heads_places(std::string_view heading) {
  return is_among(heading,
                  "|x|y|row|rows|col|index|id|lat|latitude|lon|longitude|northing|easting|"
                  "unnamed: 0|");
}

bool names_totals(std::string_view name) {
  return name == "All" ||
         is_among(name, "|total|totals|sum|row total|row sum|rowsum|grand total|check|");
}

}  // namespace knightwalk
