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

/// A table for a paper, in LaTeX or Markdown. A page is narrow, so settings that all rows share go
/// into a note below the table. To find those it holds its rows, but a table that is too long for
/// any paper is written as it comes.
class TypesetTable {
 public:
  TypesetTable(Format format, Fields settings) : format_(format), settings_(std::move(settings)) {}

  /// These return what is ready to be written. Without a row there is no table at all.
  [[nodiscard]] std::string add(const Fields& row);
  [[nodiscard]] std::string finish();
  /// So that a user's text stays text, even if it looks like a number.
  [[nodiscard]] std::string escaped(std::string_view text) const;

 private:
  [[nodiscard]] std::string line(const Fields& row) const;
  [[nodiscard]] std::string begin();
  void take_out_shared_settings();

  Format format_;
  Fields settings_;
  std::vector<Fields> held_;
  bool has_begun_ = false;
};

}  // namespace knightwalk::report_detail
