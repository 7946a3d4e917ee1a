/// What the lines at the top of a table show of its layout.
#pragma once

#include <set>

#include "knightwalk/base/table.hpp"

namespace knightwalk::base_detail {

using Names = std::vector<std::string>;

/// The lines that show the layout.
inline constexpr std::size_t kTopLines = 100;

struct Layout {
  char separator = ' ';
  /// How many lines are titles, and how many come before the rows.
  std::size_t titles = 0;
  std::size_t first_row = 0;
  Table::Line heading{};
  Names headings{};
};

/// `comments` has the last comment before each line, and before the end.
[[nodiscard]] Layout layout_of(std::span<const Table::Line> lines,
                               std::span<const std::string> comments,
                               const Table::KnowsHeadings& knows);

/// Not a number, a missing one, or a mistyped one.
[[nodiscard]] bool is_word(std::string_view field);
/// A remark below the table, such as its source. It ends in no number but a year or the like.
[[nodiscard]] bool is_note(const Table::Line& line, char separator);

template <class List>
bool are_distinct(const List& names) {
  return std::set(names.begin(), names.end()).size() == names.size();
}

/// These two leave out the empty fields at the end.
[[nodiscard]] Names fields_in(std::string_view line, char separator);
[[nodiscard]] inline Fields filled(Fields fields) {
  while (!fields.empty() && fields.back().empty()) fields = fields.first(fields.size() - 1);
  return fields;
}

/// Whether a line is set in from the next, as printed headings are above the rows' names.
[[nodiscard]] inline bool is_set_in(std::string_view line, std::string_view next) {
  return line.find_first_not_of(' ') >= next.find_first_not_of(' ') + 2;
}

/// Undoes what R, pandas and MATLAB do to print a table: it quotes names with spaces, which only
/// their alignment shows, and joins the blocks into which a wide table was cut.
void undo_printing(std::vector<Table::Line>& lines);

}  // namespace knightwalk::base_detail
