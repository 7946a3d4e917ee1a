#include "report/src/web/power_page.hpp"

#include <fmt/format.h>
#include <cmath>
#include <set>

#include "report/src/rounding.hpp"
#include "report/src/web/heat_map.hpp"

namespace knightwalk {
namespace {

Section power_figure(const std::vector<BugPower>& rows, std::uint64_t replicates) {
  Section section{
      Topic::power, "Bugs by method and budget",
      fmt::format(
          "How many of {} caught each bug. A column is named by its method's initial and the "
          "power of ten of its walks. The last row counts false alarms.",
          counted(replicates, "validation"))};
  HeatMap map{
      .rows = {"planted bug", {}},
      .cols = {"", {}},
      .bar = {{Ramp::blues, "validations that caught it", "0", std::to_string(replicates)}}};
  std::set<std::string> methods;
  for (const Detection& detection : rows.front().detections) {
    const std::string_view method = name_in(kSimMethods, detection.budget.method);
    map.cols.names.push_back(
        fmt::format("{}{:.3g}", method[0], std::log10(detection.budget.walks)));
    if (methods.emplace(method).second) {
      map.cols.label += fmt::format("{}: {}, ", method[0], method);
    }
  }
  map.cols.label += "with log10 of the walks";
  if (methods.size() > 2) map.cols.label = "method's initial, with log10 of the walks";
  for (const BugPower& row : rows) {
    const std::string bug(row.bug ? name_in(kBugs, *row.bug) : "none");
    map.rows.names.push_back(bug);
    for (const Detection& detection : row.detections) {
      const std::string_view method = name_in(kSimMethods, detection.budget.method);
      const double share = static_cast<double>(detection.caught) / static_cast<double>(replicates);
      map.tiles.push_back({shade(Ramp::blues, share),
                           fmt::format("{}, {} at {}: {}", bug, method,
                                       walks_text(detection.budget.walks), detection.caught),
                           std::to_string(detection.caught), share > 0.5});
      section.data.push_back({text_field("bug", bug), text_field("method", method),
                              count_field("walks", detection.budget.walks),
                              count_field("replicates", replicates),
                              count_field("caught", detection.caught)});
    }
  }
  section.svg = map.svg();
  return section;
}

}  // namespace

Page power_page(const std::vector<BugPower>& rows, const PowerOptions& options, std::uint64_t cases,
                std::vector<Fields> smallest_cases) {
  std::vector<std::string_view> missed;
  for (const BugPower& row : rows) {
    const auto is_sure = [&](const Detection& detection) {
      return detection.caught == options.replicates;
    };
    if (row.bug && std::none_of(row.detections.begin(), row.detections.end(), is_sure))
      missed.push_back(name_in(kBugs, *row.bug));
  }
  std::uint64_t false_alarms = 0;
  for (const Detection& detection : rows.back().detections) false_alarms += detection.caught;

  Page page{"power",
            fmt::format("{} of {} were caught every time by some method and budget, with {}.",
                        rows.size() - 1 - missed.size(), counted(rows.size() - 1, "planted bug"),
                        counted(false_alarms, "false alarm")),
            {fmt::format("Each budget was tried in {} of {}, at alpha {}. So few show only whether "
                         "a bug is caught mostly or seldom.",
                         counted(options.replicates, "validation"), counted(cases, "case"),
                         options.alpha),
             "It says nothing of mistakes other than those planted."}};
  if (options.replicates >= 30) page.reach.front().resize(page.reach.front().find(" So few"));
  if (!missed.empty())
    page.reach.push_back(fmt::format("No budget is sure to catch {}.", alternatives(missed)));
  page.sections = {power_figure(rows, options.replicates),
                   {Topic::results, "Smallest failing cases", "Over all methods and budgets.",
                    std::move(smallest_cases)}};
  return page;
}

}  // namespace knightwalk
