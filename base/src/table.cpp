#include "knightwalk/base/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/src/layout.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kOpeningBytes = std::size_t{1} << 20U;
constexpr std::size_t kOpeningLines = 2'000;
/// The lines that show the layout.
constexpr std::size_t kTopLines = 100;

/// Not a number, a missing one, or a mistyped one.
bool is_word(std::string_view field) {
  const auto is_letter = [](unsigned char letter) {
    return letter > '~' || ((letter | 32U) >= 'a' && (letter | 32U) <= 'z');
  };
  return field.find_first_of("0123456789") != 0 && std::ranges::any_of(field, is_letter) &&
         !number_in(field);
}

/// Without any sign of a comment, a quote or a list.
bool is_plain(std::string_view line) {
  static constexpr auto kIsMark = [] {
    std::array<bool, 256> is_mark{};
    for (const unsigned char mark : std::string_view("\"#%/([{")) is_mark.at(mark) = true;
    return is_mark;
  }();
  return std::ranges::none_of(line, [](unsigned char letter) { return kIsMark.at(letter); });
}

bool is_whole_number(std::string_view field) {
  return is_number(field) && std::fmod(number_in(field).value_or(0), 1) == 0;
}

template <class List>
bool are_distinct(const List& names) {
  return std::set(names.begin(), names.end()).size() == names.size();
}

Names fields_in(std::string_view line, char separator) {
  Splitter splitter;
  const Fields fields = filled(splitter.split(line, separator));
  return {fields.begin(), fields.end()};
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

/// A remark below the table, such as its source. It holds no number but a year or the like.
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

void refuse_an_ellipsis(const Table::Line& line) {
  const std::vector<std::string> words = split(line.text, kFieldSeparators);
  const auto is_ellipsis = [](const std::string& word) { return is_among(word, "|...|…|⋮|⋯|"); };
  if (std::ranges::any_of(words, is_ellipsis) || line.text.find("max.print") != std::string::npos) {
    throw LineFault(line.number,
                    "part of the table was left out when it was printed; save all of it, as with "
                    "savetxt, to_csv or write.csv");
  }
}

}  // namespace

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

Table::Table(Lines& lines, const KnowsHeadings& knows) : lines_(&lines) {
  const std::vector<std::string> comments = read_opening();
  const std::span top = std::span(opening_).first(std::min(opening_.size(), kTopLines));
  const Shape usual = usual_shape(top);
  separator_ = usual.separator;
  const auto is_a_row = [&](const Line& line) {
    return Shape(line.text, separator_).is_a_row(usual);
  };
  const std::size_t first = std::ranges::find_if(top, is_a_row) - top.begin();
  while (is_all_at_hand_ && opening_.size() > first + 1 && is_note(opening_.back(), separator_))
    opening_.pop_back();
  for (std::size_t at = first; at < std::min(opening_.size(), kTopLines); ++at)
    refuse_an_ellipsis(opening_[at]);
  find_headings(first, comments[first], knows);
  drop_idle_columns();
}

bool Table::is_hidden_row(std::string_view line) const {
  if (marked_names_.empty()) return false;
  const Names fields = fields_in(line, separator_of(line));
  return fields.size() > 2 && !fields[0].starts_with("# ") &&
         std::ranges::find_first_of(fields, marked_names_) != fields.end();
}

/// Gives comments too, unless they lie within a list.
bool Table::read(Line& line) {
  while (lists_.rows.empty()) {
    if (!lines_->next()) {
      if (lists_.depth > 0)
        throw BadInput("a bracket is never closed, so the file may be cut short; save it again");
      last_blanks_ = lines_->take_blanks();
      return false;
    }
    // Big files have millions of lines that need none of the care below.
    if (const std::string_view text = lines_->whole_line(); lists_.depth == 0 && is_plain(text)) {
      line.text = text;
      line.number = lines_->number();
      line.blanks = lines_->take_blanks();
      return true;
    }
    const bool is_data = !is_comment(lines_->text());
    if (!is_data && lists_.depth > 0) continue;
    if (is_data && lists_.scan(*lines_, without_comment(lines_->whole_line()))) continue;
    line.number = lines_->number();
    line.blanks = lines_->take_blanks();
    if (is_data && std::ranges::count(lines_->text(), '"') % 2 != 0)
      lines_->complete_quotes(separator_of(lines_->whole_line()));
    line.text = is_data ? without_comment(lines_->whole_line()) : lines_->whole_line();
    return true;
  }
  line = std::move(lists_.rows.front());
  lists_.rows.pop_front();
  return true;
}

std::vector<std::string> Table::read_opening() {
  lines_->allow_line_bytes(kMaxRowBytes);
  std::vector<Line> all;
  std::size_t bytes = 0;
  for (std::size_t rows = 0; rows < 4 || (rows < kOpeningLines && bytes < kOpeningBytes);) {
    Line line;
    is_all_at_hand_ = !read(line);
    if (is_all_at_hand_) break;
    if (line.text.find_first_of("#%", 1) != std::string::npos) {
      const Names fields = fields_in(line.text, separator_of(line.text));
      for (std::size_t i = 1; i < fields.size(); ++i) {
        if (is_comment(fields[i]) && fields[i].find_first_not_of("#% ") == 1)
          marked_names_.push_back(fields[i]);
      }
    }
    // Comments are kept only for as long as they may matter.
    if (is_comment(line.text) && all.size() > 2 * kOpeningLines) continue;
    if (!is_comment(line.text)) ++rows, bytes += line.text.size();
    all.push_back(std::move(line));
  }
  std::vector<std::string> comments(1);
  Lines::Blanks blanks;
  for (Line& line : all) {
    if (line.blanks.empty_row > 0 || !blanks.any) blanks = line.blanks;
    if (is_comment(line.text) && !is_hidden_row(line.text)) {
      comments.back() = trimmed(line.text).substr(1);
    } else {
      opening_.push_back({std::move(line.text), line.number, std::exchange(blanks, {})});
      comments.emplace_back();
    }
  }
  if (is_all_at_hand_) undo_printing(opening_);
  return comments;
}

/// If they are, `first_row` becomes the first line of the opening.
bool Table::takes_headings(const Line& line, std::size_t first_row, const KnowsHeadings& knows) {
  Splitter splitter;
  const Line none;
  const Line& next = first_row < opening_.size() ? opening_[first_row] : none;
  const Names below = fields_in(next.text, separator_);
  const bool is_known = knows && knows(filled(splitter.split(line.text, separator_)));
  Names names = fields_in(line.text, separator_);
  if (names.empty() || (knows && !is_known)) return false;

  Names index;
  for (std::size_t at = first_row; at < std::min(opening_.size(), first_row + 4); ++at)
    index.emplace_back(splitter.split(opening_[at].text, separator_).front());
  const bool names_the_row = !below.empty() && std::ranges::count(names, below[0]) > 0;
  const bool is_marked_off = trimmed(next.text).starts_with('"') || is_set_in(line.text, next.text);
  const bool is_counted =
      counts_up(index) && (is_a_series(names) || (separator_ != ',' && index.size() > 2));
  // R and pandas give the rows' names no heading.
  const bool lacks_corner =
      below.size() == names.size() + 1 && !names[0].empty() &&
      (is_counted ||
       (is_known ? is_marked_off && is_whole_number(below[0])
                 : names_the_row || is_set_in(line.text, next.text) ||
                       (!next.blanks.any &&
                        (is_word(below[0]) || (is_marked_off && !next.text.ends_with('"'))))));
  if (lacks_corner) names.insert(names.begin(), "");

  if (!is_known) {
    const std::span columns = std::span(names).subspan(is_number(names[0]) ? 0 : 1);
    const bool fits = names.size() == below.size();
    const bool is_title = names.back().ends_with(':') || names.back().ends_with('=') ||
                          (separator_ == ' ' && next.blanks.any && !names_the_row && !lacks_corner);
    if (is_title || !may_be_names(columns)) return false;
    if (std::ranges::any_of(names, [](auto& name) { return number_in(name).has_value(); })) {
      const bool has_corner = names[0].empty() && names_the_row;
      if (!has_corner && !(fits && stands_out(names, below))) return false;
    } else if (!fits && !names[0].empty() && !(names_the_row && names.size() > 1)) {
      // Headings of the wrong width are a fault, unless they read as a title.
      if (separator_ == ' ' || next.blanks.any ||
          std::ranges::count(names, "") + 2 > std::ssize(names) ||
          line.text.find(", ") != std::string::npos)
        return false;
    }
  }
  heading_ = line;
  headings_ = std::move(names);
  return true;
}

void Table::find_headings(std::size_t first, std::string_view comment, const KnowsHeadings& knows) {
  const Names first_row =
      first < opening_.size() ? fields_in(opening_[first].text, separator_) : Names();
  std::size_t top = first;
  const auto takes_line = [&](std::size_t at, const KnowsHeadings& test = {}) {
    if (at >= opening_.size() || !takes_headings(opening_[at], at + 1, test)) return false;
    top = at;
    first = at + 1;
    return true;
  };
  const auto takes_known_line = [&] {
    for (std::size_t at = first + 1; at-- > 0;) {
      if (takes_line(at, knows)) return true;
    }
    return false;
  };
  // NumPy puts its headings in a comment.
  const auto takes_comment = [&](const KnowsHeadings& test) {
    const Shape shape(comment, separator_);
    const bool is_list = separator_ != ' ' && comment.find(", ") == std::string_view::npos &&
                         shape.width == std::ssize(first_row);
    return !first_row.empty() && shape.values == 0 && (test || is_list) &&
           takes_headings({std::string(comment), opening_[first].number - 1}, first, test);
  };
  // However wrong a row's fields are, it must not pass for a title.
  const auto may_be_a_row = [&](const Line& line) {
    const Names fields = fields_in(line.text, separator_);
    const std::optional<double> last = number_in(fields.empty() ? "" : fields.back());
    return separator_ == ' ' ? last && !(*last > 1)
                             : fields.size() > 1 && line.text.find(", ") == std::string::npos;
  };
  const bool has_corner =
      first + 1 < opening_.size() && !first_row.empty() &&
      (first_row[0].empty() || is_set_in(opening_[first].text, opening_[first + 1].text));
  // Faulty rows may stand between the headings and the first sound one.
  const auto takes_line_with_its_name = [&] {
    for (std::size_t at = first; separator_ != ' ' && !first_row.empty() && at-- > 0;) {
      const Names names = fields_in(opening_[at].text, separator_);
      if (names.size() > 2 && is_word(first_row[0]) && std::ranges::count(names, first_row[0]) > 0)
        return takes_line(at);
    }
    return false;
  };
  bool is_found = (knows && (takes_known_line() || takes_comment(knows))) ||
                  (has_corner && takes_line(first)) || takes_line_with_its_name() ||
                  takes_line(first - 1) || takes_line(first) || takes_comment({});
  while (!is_found && first > 0 && first < opening_.size() && !opening_[first].blanks.any &&
         may_be_a_row(opening_[first - 1])) {
    top = --first;
    is_found = takes_line(first - 1);
  }
  for (std::size_t at = 0; at < top; ++at) {
    if (std::ranges::any_of(split(opening_[at].text, kFieldSeparators), is_number))
      titles_.push_back(opening_[at].number);
  }
  opening_.erase(opening_.begin(), opening_.begin() + static_cast<std::ptrdiff_t>(first));
  // An empty row sets a title off.
  if (!opening_.empty() && first > 0 && headings_.empty()) opening_.front().blanks = {};
}

/// A spreadsheet's table need not begin in its first column.
void Table::drop_idle_columns() {
  const auto begins_empty = [&](const Line& line) {
    Splitter splitter;
    const Fields fields = fields_of(line, splitter);
    return !fields.empty() && fields.front().empty();
  };
  for (;
       headings_.size() > 2 && headings_[0].empty() && std::ranges::all_of(opening_, begins_empty);
       ++idle_columns_)
    headings_.erase(headings_.begin());
}

void Table::take_headings_as_a_row() {
  opening_.insert(opening_.begin(), std::exchange(heading_, {}));
  headings_.clear();
  idle_columns_ = 0;
}

bool Table::has_row_names() const {
  Names column;
  for (std::size_t at = 0; at < std::min<std::size_t>(opening_.size(), 9); ++at) {
    const Names fields = row(at);
    if (fields.size() > 1) column.push_back(fields[0]);
  }
  const bool are_words = std::ranges::count_if(column, is_word) * 2 > std::ssize(column);
  if (headings_.size() < 2 || column.empty()) return are_words && are_distinct(column);
  const std::span rest = std::span(headings_).subspan(1);
  // Between spaces, words such as "Index of risk" are rather a title.
  const bool is_index = heads_places(headings_[0]) && !heads_places(rest[0]) &&
                        (separator_ != ' ' || is_a_series(rest));
  return are_words || headings_[0].empty() || is_index ||
         (!is_number(headings_[0]) &&
          (std::ranges::all_of(rest, is_number) || std::ranges::count(rest, column[0]) > 0));
}

Fields Table::fields_of(const Line& line, Splitter& splitter) const {
  const Fields fields = splitter.split(line.text, separator_);
  return fields.subspan(std::min(idle_columns_, fields.size()));
}

Names Table::row(std::size_t index) const {
  if (index >= opening_.size()) return {};
  Splitter splitter;
  const Fields fields = filled(fields_of(opening_[index], splitter));
  return {fields.begin(), fields.end()};
}

Lines::Blanks Table::for_each_row(const std::function<void(const Row&)>& take) {
  Splitter splitter;
  // Only the rows after a line show that it was no note.
  std::optional<Line> note;
  const auto take_line = [&](const Line& line) {
    try {
      const Fields all = fields_of(line, splitter);
      if (splitter.is_quote_open()) throw BadInput("a quote is never closed; close it");
      const Fields fields = filled(all);
      if (fields.empty()) throw BadInput("it has no values; complete or remove it");
      // Files that were joined have their headings again.
      if (line.text.back() > '9' && line.text == heading_.text) return;
      take({fields, fields.size() < all.size(), line});
    } catch (const LineFault&) {
      throw;
    } catch (const BadInput& fault) {
      throw LineFault(line.number, fault.what() + encoding_hint(line.text));
    }
  };
  for (const Line& line : opening_) take_line(line);
  for (Line line; !is_all_at_hand_ && read(line);) {
    if (line.text.front() < '0' && is_comment(line.text) && !is_hidden_row(line.text)) continue;
    const char last = line.text.back();
    if ((last < '0' || last > '9' || line.blanks.any) && is_note(line, separator_)) {
      if (!note) note = line;
      continue;
    }
    if (note) take_line(*std::exchange(note, {}));
    take_line(line);
  }
  return last_blanks_;
}

}  // namespace knightwalk
