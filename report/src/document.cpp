#include "report/src/document.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/base/version.hpp"
#include "report/src/typeset.hpp"
#include "report/src/web/question.hpp"

namespace knightwalk::report_detail {
namespace {

CaseField case_field(const Field& field, std::string& text) {
  const Value& value = field.value;
  CaseField::Kind kind = CaseField::Kind::literal;
  if (value.kind() == Value::Kind::missing || value.kind() == Value::Kind::text)
    kind = CaseField::Kind::text;
  if (value.kind() == Value::Kind::probability) kind = CaseField::Kind::real;
  if (value.kind() == Value::Kind::count) kind = CaseField::Kind::count;
  const std::optional<double> number = value.as_double();
  text.clear();
  if (!number) value.append_to(text);
  return {field.name, text, kind, number, &value};
}

class Printer final : public Sink {
 public:
  explicit Printer(Output output) : output_(std::move(output)), format_(format_of(output_)) {}

  void open(const Opening& opening) override {
    opening_ = opening;
    if (format_ == kJunit && !opening_.has_verdict)
      throw BadInput("this command has no verdict to write as junit; choose another format");
    if (!opening_.seed.is_empty()) settings_.push_back({"seed", opening_.seed});
    if ((format_ & kHtml) != 0) typeset_.emplace(output_.format, settings_);
    if (!opening_.reading.empty()) settings_.push_back({"reading", reading(), {.added = 4}});
    if (opening_.leaves_out) settings_.push_back({"input_left_out", true, {.added = 20}});
  }

  void add(Formats /*formats*/, const Fields& row) override {
    const auto is_message = [](const Field& field) {
      return field.value.kind() == Value::Kind::message;
    };
    if (std::ranges::none_of(row, is_message)) return write(row);
    Fields plain = row;
    for (Field& field : plain) field.value = spell(field.value, output_.spelling);
    write(plain);
  }

  void add(const Note& note) override {
    const Spelling in_xml = [&](const Setting& setting) {
      return xml_text(output_.spelling(setting));
    };
    const bool is_xml = format_ == kJunit && note.kind == Note::Kind::print;
    const Value value = spell(note.value, is_xml ? in_xml : output_.spelling);
    if (note.kind == Note::Kind::print) print(value.text());
    if (note.kind == Note::Kind::remark) remark(value.text());
    if (note.kind == Note::Kind::footnote)
      footnotes_ += '\n' + typeset_->escaped(value.text()) + '\n';
    if (note.kind == Note::Kind::new_table) is_first_ = true;
    if (note.kind == Note::Kind::new_table && typeset_) print(typeset_->finish() + '\n');
    if (note.kind == Note::Kind::end) end(value);
    if (has_ended_) flush_checked(output_.results);
  }

 private:
  [[nodiscard]] std::string reading() const {
    return spell_text(opening_.reading, output_.spelling);
  }
  void print(std::string_view text) const { write_checked(output_.results, text); }

  void remark(std::string_view text) const {
    // Writing to std::cerr would flush the results too, but lose the cause if that failed.
    flush_checked(output_.results);
    output_.remarks.get() << text;
  }

  void print_opening() const {
    if (format_ == kCsv) print(csv_line(headings(opening_.columns), headings(settings_)));
    if ((format_ & (kJson | kArrays)) == 0) return;
    std::string json = "{";
    for (const Field& field : opening_.members())
      append_member(json, field.name, spell(field.value, output_.spelling));
    print(json + ",\n \"cases\": [");
  }

  void write(const Fields& row) {
    const bool is_first = std::exchange(is_first_, false);
    if (!std::exchange(has_rows_, true)) print_opening();
    if (typeset_) return print(typeset_->add(row));
    if (format_ == kCsv) return print(csv_line(row, settings_));
    if (format_ == kText)
      return print(is_first ? text_line(headings(row)) + text_line(row) : text_line(row));
    if (format_ == kArrays) return hand_over(row);
    line_ = is_first ? "\n  {" : ",\n  {";
    for (const Field& field : row) append_member(line_, field.name, field.value);
    print(line_ += '}');
  }

  void hand_over(const Fields& row) {
    taken_.resize(row.size());
    texts_.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) taken_[i] = case_field(row[i], texts_[i]);
    output_.take_case(taken_);
  }

  void end(const Value& details) {
    has_ended_ = true;
    if (!has_rows_) print_opening();
    if (typeset_) print(typeset_->finish() + footnotes_);
    if ((format_ & (kJson | kArrays)) != 0) {
      std::string json = "]";
      for (const Value::Member& member : details.members())
        append_member(json, member.name, member.value, ",\n ");
      print(json + "}\n");
      if (output_.take_details)
        output_.take_details(spell(whole_details(opening_, details), output_.spelling));
    }
    // JSON, JUnit and the rows of CSV hold the reading themselves.
    if (opening_.reading.empty()) return;
    if (typeset_) return print('\n' + typeset_->escaped(reading()) + '\n');
    if (format_ == kText && !opening_.is_bare) return print(reading() + '\n');
    if (format_ == kText || (format_ == kCsv && !has_rows_)) remark(reading() + '\n');
  }

  Output output_;
  Formats format_;
  Opening opening_;
  /// What all rows share.
  Fields settings_;
  std::optional<TypesetTable> typeset_;
  std::string footnotes_;
  bool has_rows_ = false;
  bool is_first_ = true;
  bool has_ended_ = false;
  /// These three are kept only to reuse their memory.
  std::string line_;
  std::vector<CaseField> taken_;
  std::vector<std::string> texts_;
};

/// The hardware and the time taken, in a sentence.
std::string provenance(double seconds, const Machine& machine) {
  std::string processor = "an unnamed processor";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      processor = line.substr(line.find(": ") + 2);
  }
  return fmt::format("It took {:.3g} seconds on {} of {}, with {}.", seconds,
                     counted(machine.thread_count(), "thread"), processor, machine.simd.name());
}

}  // namespace

Opening with_question(Opening opening, const Grid& grid, std::optional<std::uint64_t> some_cases) {
  const std::vector<Model> models = models_of(grid);
  if (models.empty()) throw BadInput("the grid is empty; give it a board and a start");
  opening.model = models.front();
  opening.reading = models.front().reading();
  opening.question = question_text(std::move(opening.question), grid, some_cases);
  return opening;
}

Opening with_question(Opening opening, const Cases& cases) {
  const Grid& first = cases.grids().front();
  if (cases.grids().size() == 1 && cases.count() == count_cases(first))
    return with_question(std::move(opening), first);
  return with_question(std::move(opening), cases.outline(), cases.count());
}

Fields Opening::members() const {
  return {
      {"schema", integer(1)}, {"command", command}, {"seed", seed}, {"reading", message(reading)}};
}

Value whole_details(const Opening& opening, const Value& ending) {
  Fields fields = opening.members();
  for (const Value::Member& member : ending.members())
    fields.push_back({member.name, member.value});
  return object_of(fields);
}

Formats format_of(const Output& output) {
  static_assert(kJunit == 1U << static_cast<int>(Format::junit) &&
                kMarkdown == 1U << static_cast<int>(Format::markdown));
  return output.format == Format::json && output.take_case ? kArrays
                                                           : 1U << static_cast<int>(output.format);
}

std::unique_ptr<Sink> printer_for(const Output& output) {
  return std::make_unique<Printer>(output);
}

std::string Judgement::whole_text() const {
  std::string whole = text;
  for (const std::string& warning : warnings) whole += warning_line(warning);
  return whole;
}

Document::Document(Output output, const Opening& opening, Machine machine)
    : output_(std::move(output)),
      formats_(output_.keeper != nullptr ? kAll & ~kHtmlCsv : format_of(output_)),
      reading_(opening.reading),
      is_bare_(opening.is_bare),
      question_(opening.question),
      model_(opening.model),
      machine_(machine),
      printer_(printer_for(output_)),
      sink_(output_.keeper != nullptr ? output_.keeper : printer_.get()) {
  sink_->open(opening);
}

Document::LastRow& Document::last_row_of(const void* table) {
  const auto known = std::ranges::find(last_rows_, table, &LastRow::table);
  return known != last_rows_.end() ? *known : last_rows_.emplace_back(LastRow{table});
}

void Document::add(Formats formats, Fields row) {
  formats = wanted(formats);
  has_printed_ |= formats;
  if (formats != 0) sink_->add(formats, shown_in(formats, std::move(row)));
}

void Document::add(Note note) {
  note.formats = wanted(note.formats);
  if (note.formats != 0) sink_->add(note);
}

void Document::begin_table(Formats formats) {
  print("\n", formats & kText);
  add({Note::Kind::new_table, formats});
}

void Document::print(Value text, Formats formats) {
  if (text.is_empty()) return;
  has_printed_ |= formats;
  add({Note::Kind::print, formats, std::move(text)});
}

void Document::remark(std::string text, Formats formats) {
  if (!text.empty()) add({Note::Kind::remark, formats, message(std::move(text))});
}

void Document::explain(std::string_view name, const std::string& text) {
  explanations_.push_back({name, message(text)});
  if (!is_bare_) print(message(text + '\n'));
  add({Note::Kind::footnote, kHtml, message(text)});
  remark(text + '\n', kCsv | kArrays | (is_bare_ ? kText : 0));
}

void Document::finish(Fields details, const Value& timings) {
  details = joined(std::move(details), explanations_);
  details.push_back({"run", object_of({{"seconds", fixed(stopwatch_.seconds(), 6)},
                                       {"threads", integer(machine_.thread_count())},
                                       {"simd", machine_.simd.name()},
                                       {"version", version()},
                                       {"timings", timings}})});
  add({Note::Kind::end, kAll, object_of(details)});
}

void Document::finish(const Judgement& judgement, const JUnit& junit, const Fields& details) {
  const std::string text = judgement.whole_text();
  if (wants(kJunit))
    print(message(junit.document(judgement.outcome, text, reading_, stopwatch_.seconds())), kJunit);
  print(message(((has_printed_ & kText) != 0 ? "\n" : "") + text));
  Fields all = joined({{"verdict", name_in(kOutcomes, judgement.outcome)}}, details);
  if (!judgement.warnings.empty()) all.push_back({"warnings", list_of(judgement.warnings)});
  finish(std::move(all));
  remark(text, kFlat);
  std::string indented = "\n";
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) indented += fmt::format("    {}\n", line);
  print(message(indented), kMarkdown);
  // in_quotes() has put each name on one line, so none can end the comment.
  for (const std::string& warning : judgement.warnings)
    print(message("% " + warning_line(warning)), kLatex);
}

void Document::add_page(std::string kind, Draft draft) {
  const Draft whole = [kind = std::move(kind), draft = std::move(draft), reading = reading_,
                       question = question_, model = model_, study = output_.study,
                       machine = machine_, seconds = stopwatch_.seconds(),
                       now = std::time(nullptr)] {
    Page page = draft();
    page.kind = kind;
    page.date = fmt::format("{:%Y-%m-%d} UTC", fmt::gmtime(now));
    page.question.insert(0, question);
    if (!reading.empty()) page.limits.push_back(reading);
    if (study) set_study(page, study());
    if (model) add_model(page, *model);
    page.provenance = provenance(seconds, machine);
    return page;
  };
  if (output_.folder != nullptr) write_page(*output_.folder, whole(), output_.spelling);
  sink_->keep(whole);
}

}  // namespace knightwalk::report_detail
