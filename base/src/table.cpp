#include "knightwalk/base/table.hpp"

#include <algorithm>
#include <array>

#include "base/src/layout.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

constexpr std::size_t kOpeningBytes = std::size_t{1} << 20U;
constexpr std::size_t kOpeningLines = 2'000;

/// Without any sign of a comment, a quote or a list.
bool is_plain(std::string_view line) {
  static constexpr auto kIsMark = [] {
    std::array<bool, 256> is_mark{};
    for (const unsigned char mark : std::string_view("\"#%/([{")) is_mark.at(mark) = true;
    return is_mark;
  }();
  return std::ranges::none_of(line, [](unsigned char letter) { return kIsMark.at(letter); });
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

bool ends_in_a_digit(std::string_view text) { return text.back() >= '0' && text.back() <= '9'; }

/// Names such as #1, which would pass for a comment at the start of a line.
void add_marked_names(const Names& fields, auto& marked) {
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (is_comment(fields[i]) && fields[i].find_first_not_of("#% ") == 1)
      marked.push_back(fields[i]);
  }
}

void require_a_whole_row(const Splitter& splitter, Fields fields) {
  if (splitter.is_quote_open()) throw BadInput("a quote is never closed; close it");
  if (fields.empty()) throw BadInput("it has no values; complete or remove it");
}

}  // namespace

Table::Table(Lines& lines, const KnowsHeadings& knows) : lines_(&lines) {
  const std::vector<std::string> comments = read_opening();
  Layout layout = layout_of(opening_, comments, knows);
  separator_ = layout.separator;
  heading_ = std::move(layout.heading);
  headings_ = std::move(layout.headings);
  for (const Line& title : std::span(opening_).first(layout.titles)) {
    if (std::ranges::any_of(split(title.text, kFieldSeparators), is_number))
      titles_.push_back(title.number);
  }
  opening_.erase(opening_.begin(),
                 opening_.begin() + static_cast<std::ptrdiff_t>(layout.first_row));
  // An empty row sets a title off.
  if (!opening_.empty() && layout.titles > 0 && headings_.empty()) opening_.front().blanks = {};
  while (is_all_at_hand_ && opening_.size() > 1 && is_note(opening_.back(), separator_))
    opening_.pop_back();
  refuse_an_ellipsis(heading_);
  std::ranges::for_each(std::span(opening_).first(std::min(opening_.size(), kTopLines)),
                        refuse_an_ellipsis);
  drop_idle_columns();
}

bool Table::is_hidden_row(std::string_view line) const {
  if (marked_names_.empty()) return false;
  const Names fields = fields_in(line, separator_of(line));
  return fields.size() > 1 && !fields[0].starts_with("# ") &&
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
    if (line.text.find_first_of("#%", 1) != std::string::npos)
      add_marked_names(fields_in(line.text, separator_of(line.text)), marked_names_);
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
      const Fields fields = filled(all);
      require_a_whole_row(splitter, fields);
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
    if ((!ends_in_a_digit(line.text) || line.blanks.any) && is_note(line, separator_)) {
      if (!note) note = line;
      continue;
    }
    if (note) take_line(*std::exchange(note, {}));
    take_line(line);
  }
  return last_blanks_;
}

}  // namespace knightwalk
