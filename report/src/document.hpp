/// Writers describe their results to a Document, saying of each piece which formats show it. The
/// pieces go to a Printer, which writes one format as they come, or to a Recording, which keeps all
/// formats for a Result.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/report/output.hpp"
#include "report/src/formats.hpp"
#include "report/src/junit.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// What a document says before its first row.
struct Opening {
  std::string command;
  /// The columns of CSV, whose names are written even if no row is.
  Fields columns;
  /// JSON gives it once, and CSV in every row.
  Value seed{};
  /// How the model's input was interpreted, which every format must show.
  std::string reading{};
  bool has_verdict = false;
  /// Whether something that was handed in is not judged. CSV then has a column that says so.
  bool leaves_out = false;
  /// Whether text is one number alone. Scripts read that, so nothing may follow it.
  bool is_bare = false;
  /// For the report. A Result's bytes hold only its page.
  std::string question{};
  std::optional<Model> model{};

  /// The members of JSON that come before its cases.
  [[nodiscard]] Fields members() const;
};

/// With all that it says of the question and the model; see question_text().
[[nodiscard]] Opening with_question(Opening opening, const Grid& grid,
                                    std::optional<std::uint64_t> some_cases = {});
[[nodiscard]] Opening with_question(Opening opening, const Cases& cases);

/// The members of an opening, and those of the value of Note::Kind::end.
[[nodiscard]] Value whole_details(const Opening& opening, const Value& ending);

/// Any piece of a document but a row.
struct Note {
  enum class Kind {
    /// Text, for the results and for the remarks.
    print,
    remark,
    /// For LaTeX and Markdown, which put it below their table.
    footnote,
    /// The next row begins a table of other columns.
    new_table,
    /// The rows are over. The value is an object with the rest of the JSON.
    end,
  };

  Kind kind = Kind::print;
  Formats formats = kAll;
  Value value{};
};

/// Takes the pieces of a document. The names of fields must outlive it.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink(Sink&&) = delete;
  Sink& operator=(const Sink&) = delete;
  Sink& operator=(Sink&&) = delete;
  virtual ~Sink() = default;

  virtual void open(const Opening& /*opening*/) {}
  virtual void add(Formats formats, const Fields& row) = 0;
  virtual void add(const Note& /*note*/) {}
  virtual void keep(const Draft& /*draft*/) {}
};

/// The one format that the output is written in.
[[nodiscard]] Formats format_of(const Output& output);
/// A printer must be given only the pieces and the fields of that format. Throws BadInput for JUnit
/// without a verdict.
[[nodiscard]] std::unique_ptr<Sink> printer_for(const Output& output);

[[nodiscard]] inline std::string warning_line(const std::string& warning) {
  return "Warning: " + warning + ".\n";
}

struct Judgement {
  Outcome outcome;
  /// In words, as a message.
  std::string text;
  /// About what was handed in but not judged.
  std::vector<std::string> warnings{};

  /// The text, and a line for each warning.
  [[nodiscard]] std::string whole_text() const;
};

class Document {
 public:
  Document(Output output, const Opening& opening, Machine machine);

  [[nodiscard]] const FigureSources& sources() const { return output_.sources; }
  /// The formats of `some` that are being written or kept. Pieces for other formats need not be
  /// made.
  [[nodiscard]] Formats wanted(Formats some) const { return some & formats_; }
  [[nodiscard]] bool wants(Formats some) const { return wanted(some) != 0; }
  [[nodiscard]] bool wants_page() const {
    return output_.folder != nullptr || output_.keeper != nullptr;
  }

  /// Each format shows the fields whose style names it.
  void add(Formats formats, Fields row);
  /// The same, but quicker for the many rows of one start. A table must last as long as the
  /// document, and always come with the same formats.
  template <class Row>
  void add(Formats formats, const Table<Row>& table, const Row& row) {
    formats = wanted(formats);
    if (formats == 0) return;
    LastRow& last = last_row_of(&table);
    if (last.fields.empty() || !is_same_start(row.problem, last.problem)) {
      last = {&table, row.problem, fields_of(table, formats, row)};
    } else {
      auto field = last.fields.begin();
      for (const Column<Row>& column : table) {
        if ((column.style.formats & formats) == 0) continue;
        if (!column.is_per_start) field->value = column.value(row);
        ++field;
      }
    }
    has_printed_ |= formats;
    sink_->add(formats, last.fields);
  }
  void begin_table(Formats formats);
  /// The other formats end here, unfinished.
  void go_on_only_in(Formats formats) { formats_ &= formats; }
  /// `text` may be a message.
  void print(Value text, Formats formats = kText);
  void remark(std::string text, Formats formats = kAll);
  /// Sentences on the whole result, which each format shows once. JSON has them under that name.
  void explain(std::string_view name, const std::string& text);

  /// Ends and flushes it. Only JSON has room for `details`, and for `timings` in its "run".
  void finish(Fields details, const Value& timings = {});
  /// The same with a verdict, which each format shows as far as it has room.
  void finish(const Judgement& judgement, const JUnit& junit, const Fields& details);
  /// Writes the HTML report, or keeps its draft. The draft must own all that it needs.
  void add_page(std::string kind, Draft draft);

 private:
  struct LastRow {
    const void* table;
    Case problem{};
    Fields fields{};
  };

  [[nodiscard]] LastRow& last_row_of(const void* table);
  void add(Note note);

  Output output_;
  Formats formats_;
  std::string reading_;
  bool is_bare_;
  std::string question_;
  std::optional<Model> model_;
  Fields explanations_;
  Machine machine_;
  std::unique_ptr<Sink> printer_;
  Sink* sink_;
  Stopwatch stopwatch_;
  Formats has_printed_ = 0;
  std::vector<LastRow> last_rows_;
};

}  // namespace knightwalk::report_detail
