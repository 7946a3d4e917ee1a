#include "report/src/document.hpp"

#include <fmt/format.h>

#include "base/src/checked_write.hpp"
#include "knightwalk/base/version.hpp"

namespace knightwalk::report_detail {

using namespace base_detail;

static_assert(kJson == 1U << static_cast<int>(Format::json) &&
              kCsv == 1U << static_cast<int>(Format::csv) &&
              kJunit == 1U << static_cast<int>(Format::junit));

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

void Document::write_row() {
  const bool is_first = rows_++ == first_row_;
  if (is_first) print(output_.format == Format::text ? text_line(headings(row_)) : opening());
  if (output_.format == Format::json)
    return print(fmt::format("{}\n  {{{}}}", is_first ? "" : ",", json_members(row_)));
  print(output_.format == Format::csv ? csv_line(row_) : text_line(row_));
}

void Document::finish(Fields summary, const Value& timings) const {
  if (rows_ == 0) print(opening());
  if (output_.format == Format::json) {
    summary.push_back({"run", json_object({{"seconds", literal(fmt::format("{:.6f}", seconds()))},
                                           {"threads", number(header_.machine.thread_count())},
                                           {"simd", header_.machine.simd.name()},
                                           {"version", version()},
                                           {"timings", timings}})});
    print(fmt::format("],\n {}}}\n", json_members(summary, ",\n ")));
  }
  flush_checked(output_.results);
}

}  // namespace knightwalk::report_detail
