/// What the lines at the top of a table show of its layout.
#pragma once

#include "knightwalk/base/table.hpp"

namespace knightwalk::base_detail {

/// Without the empty ones at the end.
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
