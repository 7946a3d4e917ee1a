/// The syntax of each format: how a row of fields becomes a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// The row with each value replaced by its name.
[[nodiscard]] Fields headings(Fields row);

[[nodiscard]] std::string text_line(const Fields& row);
/// A whole table, each column as wide as its widest value. There must be a row.
[[nodiscard]] std::string text_table(std::vector<Fields> rows);

[[nodiscard]] std::string csv_line(const Fields& row);

/// An object without its braces.
[[nodiscard]] std::string json_members(const Fields& fields, std::string_view separator = ", ");
[[nodiscard]] Value json_object(const Fields& fields);
[[nodiscard]] Value json_strings(const std::vector<std::string>& texts);
/// A list of objects, each on a line of its own.
[[nodiscard]] Value json_objects(const std::vector<Fields>& rows);

/// As plain ASCII, for an attribute or an element. What XML cannot hold becomes U+FFFD.
[[nodiscard]] std::string xml_text(std::string_view text);

}  // namespace knightwalk::report_detail
