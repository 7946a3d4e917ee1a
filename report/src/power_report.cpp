#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/src/stopwatch.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/checked_write.hpp"
#include "report/src/fields.hpp"
#include "report/src/rounding.hpp"
#include "report/src/text_table.hpp"
#include "report/src/web/power_page.hpp"

namespace knightwalk {

using namespace base_detail;

namespace {

std::string_view bug_name(const BugPower& row) {
  return row.bug ? name_in(kBugs, *row.bug) : "none";
}

std::string smallest_case_text(const BugPower& row) {
  const Problem* smallest = nullptr;
  for (const Detection& detection : row.detections) {
    if (!detection.smallest) continue;
    const Problem& problem = detection.smallest->problem;
    if (smallest == nullptr || is_smaller(problem, *smallest)) smallest = &problem;
  }
  if (smallest != nullptr) {
    return fmt::format("{} from {}, {}", to_string(smallest->board), to_string(smallest->start),
                       counted(smallest->steps, "step"));
  }
  if (!row.bug) return {};
  return row.shows ? "never caught" : "changes no answer of this grid";
}

void write_text(const std::vector<BugPower>& rows, const Grid& grid, const PowerOptions& options,
                std::ostream& out) {
  std::vector<TextTable::Column> columns{{"bug"}};
  for (const BugPower& row : rows)
    columns[0].width = std::max(columns[0].width, bug_name(row).size());
  // Each method's name stands above the first of its budgets.
  std::string methods;
  std::size_t indent = std::max<std::size_t>(columns[0].width, 3) + 2;
  std::optional<SimMethod> previous;
  for (const Detection& detection : rows.front().detections) {
    if (std::exchange(previous, detection.budget.method) != detection.budget.method) {
      const std::size_t lacking = methods.size() + 2 > indent ? methods.size() + 2 - indent : 0;
      columns.back().width += lacking;
      indent += lacking;
      methods.resize(indent, ' ');
      methods += name_in(kSimMethods, detection.budget.method);
    }
    const std::string walks = walks_text(detection.budget.walks);
    columns.push_back({walks, std::max(walks.size(), std::to_string(options.replicates).size())});
    indent += columns.back().width + 2;
  }
  columns.push_back({"smallest failing case"});
  write_checked(out, methods + '\n');

  TextTable table(out, columns);
  for (const BugPower& row : rows) {
    std::vector<std::string> cells{std::string(bug_name(row))};
    for (const Detection& detection : row.detections) {
      cells.push_back(detection.caught > 0 ? std::to_string(detection.caught) : "-");
    }
    cells.push_back(smallest_case_text(row));
    table.add(cells);
  }
  write_checked(out, fmt::format("\nHow many of {} caught each bug, by method and walks. The row "
                                 "'none' counts false alarms.\n{}, seed {}, alpha {}.\n",
                                 counted(options.replicates, "validation"),
                                 counted(count_cases(grid), "case"), options.seed, options.alpha));
}

Fields detection_fields(const BugPower& row, const Detection& detection,
                        const ProblemFields& fields, std::uint64_t replicates) {
  const Failure failure = detection.smallest.value_or(Failure{});
  Fields smallest = fields(failure.problem, {probability_field("expected", failure.expected),
                                             probability_field("got", failure.got)});
  if (!detection.smallest) {
    for (Field& field : smallest) field.value.clear();
  }
  Fields all{text_field("bug", bug_name(row)),
             text_field("method", name_in(kSimMethods, detection.budget.method)),
             count_field("walks", detection.budget.walks),
             count_field("replicates", replicates),
             count_field("caught", detection.caught),
             literal_field("shows", row.shows ? "true" : "false")};
  all.insert(all.end(), smallest.begin(), smallest.end());
  return all;
}

}  // namespace

void report_power(const Grid& grid, const PowerOptions& options, const Output& output,
                  const Progress& progress) {
  const Stopwatch stopwatch;
  const ProblemFields fields(grid);
  std::unique_ptr<CaseWriter> writer;
  if (output.format != Format::text) {
    writer = case_writer(output, "power", {count_field("seed", options.seed)},
                         detection_fields({}, {}, fields, 0));
  }
  const std::vector<BugPower> rows = power(grid, options, progress);
  if (writer) {
    for (const BugPower& row : rows) {
      for (const Detection& detection : row.detections) {
        writer->add(detection_fields(row, detection, fields, options.replicates));
      }
    }
    writer->finish({}, {stopwatch.seconds(), options.machine});
  } else {
    write_text(rows, grid, options, output.results);
  }
  flush_checked(output.results);
  if (output.folder == nullptr) return;

  std::vector<Fields> smallest;
  for (const BugPower& row : rows) {
    if (!row.bug) continue;
    smallest.push_back({text_field("bug", bug_name(row)),
                        text_field("mistake", description_of(*row.bug)),
                        text_field("smallest_case", smallest_case_text(row))});
  }
  output.folder->write(power_page(rows, options, count_cases(grid), std::move(smallest)));
}

}  // namespace knightwalk
