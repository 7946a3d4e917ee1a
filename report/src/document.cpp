#include "report/src/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/base/version.hpp"

namespace knightwalk::report_detail {

static_assert(kJson == 1U << static_cast<int>(Format::json) &&
              kCsv == 1U << static_cast<int>(Format::csv) &&
              kJunit == 1U << static_cast<int>(Format::junit));

Document::Document(Output output, Header header, std::string reading)
    : output_(std::move(output)), header_(std::move(header)), reading_(std::move(reading)) {
  if (header_.seed) settings_.push_back({"seed", header_.seed});
  if (output_.format == Format::latex || output_.format == Format::markdown)
    typeset_.emplace(output_.format, settings_);
  if (!reading_.empty()) settings_.push_back({"reading", reading_, {.added = 4}});
}

void Document::print(std::string_view text) const { write_checked(output_.results, text); }

std::string Document::opening() const {
  if (output_.format == Format::csv) return csv_line(headings(joined(header_.columns, settings_)));
  if (output_.format != Format::json) return {};
  const Fields head{{"schema", number(1)}, {"command", header_.command}};
  return fmt::format("{{{},\n \"cases\": [", json_members(joined(head, settings_)));
}

void Document::add(Fields row) {
  row_ = output_.format == Format::csv ? joined(std::move(row), settings_) : std::move(row);
  write_row();
}

void Document::begin_table() {
  print("\n");
  first_row_ = rows_;
}

void Document::hand_over_row() {
  taken_.resize(row_.size());
  for (std::size_t i = 0; i < row_.size(); ++i) {
    const Value& value = row_[i].value;
    CaseField::Kind kind = CaseField::Kind::literal;
    if (value.kind() == Value::Kind::text) kind = CaseField::Kind::text;
    if (value.kind() == Value::Kind::wide_number) kind = CaseField::Kind::real;
    if (value.kind() == Value::Kind::count) kind = CaseField::Kind::count;
    taken_[i] = {row_[i].name, value.number() ? std::string_view() : value.text(), kind,
                 value.number()};
  }
  output_.take_case(taken_);
}

void Document::write_row() {
  const bool is_first = rows_++ == first_row_;
  if (typeset_) return print(typeset_->add(row_));
  if (is_first) print(output_.format == Format::text ? text_line(headings(row_)) : opening());
  if (output_.take_case) return hand_over_row();
  switch (output_.format) {
    case Format::json:
      return print(fmt::format("{}\n  {{{}}}", is_first ? "" : ",", json_members(row_)));
    case Format::csv:
      return print(csv_line(row_));
    default:
      return print(text_line(row_));
  }
}

void Document::remark_verdict(const std::string& verdict) const {
  output_.remarks.get() << verdict;
  if (output_.format != Format::markdown) return;
  print("\n");
  std::istringstream lines(verdict);
  for (std::string line; std::getline(lines, line);) print(fmt::format("    {}\n", line));
  flush_checked(output_.results);
}

std::string Document::provenance() const {
  std::string processor = "an unnamed processor";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      processor = line.substr(line.find(": ") + 2);
  }
  return fmt::format("It took {:.3g} seconds on {} of {}, with {}.", seconds(),
                     counted(header_.machine.thread_count(), "thread"), processor,
                     header_.machine.simd.name());
}

/// JSON, JUnit and the rows of CSV hold it themselves.
void Document::write_reading() const {
  const bool is_text = output_.format == Format::text;
  if (typeset_) return print(typeset_->paragraph(reading_));
  // Scripts read an exact value that stands alone, so nothing may follow it.
  if (is_text && (rows_ > 0 || header_.command != "exact")) return print(reading_ + '\n');
  if (!is_text && (rows_ > 0 || output_.format != Format::csv)) return;
  flush_checked(output_.results);
  output_.remarks.get() << reading_ << '\n';
}

void Document::finish(Fields summary, const Value& timings) {
  if (rows_ == 0) print(opening());
  if (typeset_) print(typeset_->finish());
  if (output_.format == Format::json) {
    summary.push_back({"run", json_object({{"seconds", literal(fmt::format("{:.6f}", seconds()))},
                                           {"threads", number(header_.machine.thread_count())},
                                           {"simd", header_.machine.simd.name()},
                                           {"version", version()},
                                           {"timings", timings}})});
    print(fmt::format("],\n {}}}\n", json_members(summary, ",\n ")));
  }
  if (!reading_.empty()) write_reading();
  flush_checked(output_.results);
}

}  // namespace knightwalk::report_detail
