#pragma once

#include <string>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/report/output.hpp"
#include "report/src/formats.hpp"
#include "report/src/typeset_table.hpp"

namespace knightwalk::report_detail {

/// A command's rows as a table in any format. Each is written as it comes, since they may not
/// fit in memory.
class Document {
 public:
  struct Header {
    std::string_view command;
    /// The CSV columns, whose names are written even if no row is.
    Fields columns;
    Machine machine;
    /// JSON gives it once, and CSV in every row.
    std::optional<std::uint64_t> seed{};
  };

  /// `reading` says how a chain's numbers were read, which every format must show.
  Document(Output output, Header header, std::string reading = {});

  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] std::string_view command() const { return header_.command; }
  [[nodiscard]] const std::string& reading() const { return reading_; }
  [[nodiscard]] Formats formats() const {
    return is_typeset() ? kHtml : 1U << static_cast<int>(output_.format);
  }
  [[nodiscard]] bool is_typeset() const { return typeset_.has_value(); }
  /// Whether each row must be flat, and a verdict in words belongs in the remarks.
  [[nodiscard]] bool is_flat() const {
    return output_.format == Format::csv || is_typeset() || output_.take_case;
  }
  /// The hardware and the time taken, in a sentence.
  [[nodiscard]] std::string provenance() const;
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

  void print(std::string_view text) const;
  void add(Fields row);
  /// The same, but quicker for the many rows of one start. Each call must give the same table,
  /// unless begin_table() comes between.
  template <class Row>
  void add(const Table<Row>& table, const Row& row) {
    const Problem& now = row.problem;
    if (rows_ == first_row_ || !is_same_start(now, last_)) {
      last_ = now;
      return add(fields_of(table, formats(), row));
    }
    auto field = row_.begin();
    for (const Column<Row>& column : table) {
      if ((column.style.formats & formats()) == 0) continue;
      if (!column.is_per_start) field->value = column.value(row);
      ++field;
    }
    write_row();
  }
  /// In text, the next row begins a table of other columns.
  void begin_table();
  /// For a flat format, after finish(). Markdown also gets it below its table.
  void remark_verdict(const std::string& verdict) const;
  /// Ends and flushes it. Only JSON has room for `summary`, and for `timings` in its "run".
  void finish(Fields summary, const Value& timings = {});

 private:
  [[nodiscard]] std::string opening() const;
  void write_row();
  void hand_over_row();
  void write_reading() const;

  Output output_;
  Header header_;
  std::string reading_;
  Fields settings_;
  std::optional<TypesetTable> typeset_;
  Stopwatch stopwatch_;
  std::uint64_t rows_ = 0;
  std::uint64_t first_row_ = 0;
  /// The row that was written last, and its problem.
  Fields row_;
  Problem last_;
  std::vector<CaseField> taken_;
};

}  // namespace knightwalk::report_detail
