/// The syntax of each format: how a row of fields becomes a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/report/output.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// The row with each value replaced by its name.
[[nodiscard]] Fields headings(Fields row);

/// With a space for each control character, which a terminal would obey.
[[nodiscard]] std::string on_one_line(std::string text);
/// The columns that it takes in a terminal.
[[nodiscard]] std::size_t display_width(std::string_view text);

[[nodiscard]] std::string text_line(const Fields& row);
/// The fields that text shows, each column as wide as its widest value. There must be a row.
[[nodiscard]] std::string text_table(std::vector<Fields> rows);

/// `settings` are more fields, which all rows share.
[[nodiscard]] std::string csv_line(const Fields& row, const Fields& settings = {});

/// Appends to an object that is open. It leaves out a missing value.
void append_member(std::string& json, std::string_view name, const Value& value,
                   std::string_view separator = ", ");

/// As plain ASCII, for an attribute or an element. What XML cannot hold becomes U+FFFD.
[[nodiscard]] std::string xml_text(std::string_view text);

}  // namespace knightwalk::report_detail
