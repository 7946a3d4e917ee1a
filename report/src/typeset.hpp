#pragma once

#include "knightwalk/report/output.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// A table for a paper, in LaTeX or Markdown. A page is narrow, so settings that all rows share go
/// into a note below the table. To find those it holds its rows, but a table that is too long for
/// any paper is written in parts as it comes.
class TypesetTable {
 public:
  TypesetTable(Format format, Fields settings) : format_(format), settings_(std::move(settings)) {}

  /// These return what is ready to be written. Without a row there is no table at all. After
  /// finish(), the next row begins another table.
  [[nodiscard]] std::string add(const Fields& row);
  [[nodiscard]] std::string finish();

  /// So that a user's text stays text, even if it looks like a number.
  [[nodiscard]] std::string escaped(std::string_view text) const;

 private:
  [[nodiscard]] std::string release();
  [[nodiscard]] Fields take_out_shared_settings();

  Format format_;
  Fields settings_;
  std::vector<Fields> held_;
  bool has_begun_ = false;
};

}  // namespace knightwalk::report_detail
