#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

std::string_view bug_name(const BugPower& row) {
  return row.bug ? name_in(kBugs, *row.bug) : "none";
}

std::string smallest_caught_text(const BugPower& row) {
  Smallest<std::string> smallest(1);
  for (const Detection& detection : row.detections) {
    if (detection.smallest)
      smallest.add(detection.smallest->problem, short_text(detection.smallest->problem));
  }
  if (!smallest.entries().empty()) return smallest.entries().front().second;
  if (!row.bug) return {};
  return row.shows ? "never caught" : "changes no answer of this grid";
}

/// A row for each bug. The text table adds a column for each budget.
Table<BugPower> bug_columns() {
  return {{"bug", {kAll}, bug_name},
          {"mistake", {kPage}, [](auto& r) { return r.bug ? description_of(*r.bug) : ""; }},
          {"smallest_case", {kPage}, smallest_caught_text},
          {"smallest failing case", {kText}, smallest_caught_text}};
}

/// A row for each bug and budget. Its smallest failure follows, in smallest_columns().
Fields detection_fields(const BugPower& bug, const Detection& detection, std::uint64_t replicates) {
  return {{"bug", bug_name(bug)},
          {"method", detection.budget.method.name()},
          {"walks", detection.budget.walks},
          {"replicates", replicates},
          {"caught", detection.caught},
          {"shows", bug.shows, {kData}}};
}

Table<Failure> smallest_columns(const Grid& grid) {
  return with_case<Failure>(
      case_columns(grid),
      {{"expected", {kData}, &Failure::expected},
       {"log10", kLog10, [](auto& r) { return log10_of(r.problem, r.expected); }},
       {"got", {kData}, &Failure::got}});
}

std::string power_table(const std::vector<BugPower>& rows, std::uint64_t replicates) {
  Table<BugPower> table = bug_columns();
  std::size_t& bug_width = table.front().style.width = table.front().name.size();
  for (const BugPower& row : rows) bug_width = std::max(bug_width, bug_name(row).size());
  // Each method's name stands above the first of its budgets, which moves right to make room.
  std::string text;
  std::size_t indent = bug_width + 2;
  std::optional<SimMethod> previous;
  std::deque<std::string> names;
  for (const Detection& detection : rows.front().detections) {
    const std::size_t index = names.size();
    if (std::exchange(previous, detection.budget.method) != detection.budget.method) {
      const std::size_t lacking = std::max(text.size() + 2, indent) - indent;
      table[index].style.width += lacking;
      text.resize(indent += lacking, ' ');
      text += detection.budget.method.name();
    }
    const std::string& name = names.emplace_back(walks_text(detection.budget.walks));
    const std::size_t width = std::max(name.size(), std::to_string(replicates).size());
    const auto caught = [index](const BugPower& row) {
      return row.detections.at(index).caught > 0 ? Value(row.detections[index].caught) : "-";
    };
    table.insert(table.begin() + std::ssize(names), {name, {kText, width}, caught});
    indent += width + 2;
  }
  text += '\n' + text_line(headings(fields_of(table, kText)));
  for (const BugPower& row : rows) text += text_line(fields_of(table, kText, row));
  return text;
}

/// A heat map of bugs by budget.
Section power_figure(const std::vector<BugPower>& rows, std::uint64_t replicates) {
  Section section{
      "power", "Bugs by method and budget",
      fmt::format("How many of {} caught each bug. A column is named by its method's initial and "
                  "the power of ten of its walks. The last row counts false alarms.",
                  counted(replicates, "validation"))};
  HeatMap map{
      .rows = {"planted bug", {}},
      .cols = {"", {}},
      .bar = {{ColourMap::blues, "validations that caught it", "0", std::to_string(replicates)}}};
  std::set<std::string> methods;
  for (const Detection& detection : rows.front().detections) {
    const std::string_view method = detection.budget.method.name();
    map.cols.names.push_back(
        fmt::format("{}{:.3g}", method[0], std::log10(detection.budget.walks)));
    if (methods.emplace(method).second)
      map.cols.label += fmt::format("{}: {}, ", method[0], method);
  }
  map.cols.label += "with log10 of the walks";
  if (methods.size() > 2) map.cols.label = "method's initial, with log10 of the walks";
  for (const BugPower& row : rows) {
    const std::string bug(bug_name(row));
    map.rows.names.push_back(bug);
    for (const Detection& detection : row.detections) {
      const std::string_view method = detection.budget.method.name();
      const double share = static_cast<double>(detection.caught) / static_cast<double>(replicates);
      map.tiles.push_back({colour_at(ColourMap::blues, share),
                           fmt::format("{}, {} at {}: {}", bug, method,
                                       walks_text(detection.budget.walks), detection.caught),
                           std::to_string(detection.caught), share > 0.5});
    }
  }
  section.svg = map.svg();
  return section;
}

class PowerWriter final : public GridWriter<BugPower> {
 public:
  PowerWriter(const Grid& grid, const PowerOptions& options, const Output& output)
      : GridWriter(
            grid, output, "power",
            {"power", joined(detection_fields({}, {}, 0), fields_of(smallest_columns(grid), kCsv)),
             options.seed},
            options.machine),

        smallest_(smallest_columns(grid)),
        options_(options),
        cases_(count_cases(grid)) {}

 private:
  void write(const BugPower& row) override {
    rows_.push_back(row);

    for (const Detection& detection : row.detections) {
      document().add(
          kAll & ~kText,
          joined(detection_fields(row, detection, options_.replicates),
                 fields_of(smallest_, kAll, detection.smallest ? &*detection.smallest : nullptr)));
    }
  }

  void end_rows() override {
    if (rows_.empty()) return;
    document().print(fmt::format(
        "{}\nHow many of {} caught each bug, by method and walks. The row 'none' counts false "
        "alarms.\n{}, seed {}, alpha {}.\n",
        power_table(rows_, options_.replicates), counted(options_.replicates, "validation"),
        counted(cases_, "case"), options_.seed, options_.alpha));
  }

  Draft draft() override {
    Section figure = power_figure(rows_, options_.replicates);
    Section bugs{"cases", "Smallest failing cases", "Over all methods and budgets."};
    std::vector<std::string_view> missed;
    std::uint64_t false_alarms = 0;
    for (const BugPower& row : rows_) {
      bool is_always_caught = false;
      for (const Detection& detection : row.detections) {
        figure.data.push_back(detection_fields(row, detection, options_.replicates));
        is_always_caught |= detection.caught == options_.replicates;
        if (!row.bug) false_alarms += detection.caught;
      }
      if (row.bug) bugs.data.push_back(fields_of(bug_columns(), kPage, row));
      if (row.bug && !is_always_caught) missed.push_back(bug_name(row));
    }
    Page page{
        fmt::format("{} of {} were caught every time by some method and budget, with {}.",
                    bugs.data.size() - missed.size(), counted(bugs.data.size(), "planted bug"),
                    counted(false_alarms, "false alarm")),
        {fmt::format("Each budget was tried in {} of {}, at alpha {}.",
                     counted(options_.replicates, "validation"), counted(cases_, "case"),
                     options_.alpha),
         "It says nothing of mistakes other than those planted."}};
    if (options_.replicates < 30)
      page.limits.front() += " So few show only whether a bug is caught mostly or seldom.";
    if (!missed.empty())
      page.limits.push_back(fmt::format("No budget is sure to catch {}.", alternatives(missed)));
    page.sections = {figure, bugs};
    return [page] { return page; };
  }

  Table<Failure> smallest_;
  PowerOptions options_;
  std::uint64_t cases_;
  std::vector<BugPower> rows_;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::power_writer(const Grid& grid, const PowerOptions& options, const Output& output)
    -> WriterPtr<BugPower> {
  return std::make_unique<report_detail::PowerWriter>(grid, options, output);
}
