#include "report/src/web/figures.hpp"

#include <fmt/format.h>
#include <cmath>
#include <set>

#include "report/src/rounding.hpp"
#include "report/src/web/heat_map.hpp"

namespace knightwalk::report_detail {

std::string_view bug_name(const BugPower& row) {
  return row.bug ? name_in(kBugs, *row.bug) : "none";
}

Section power_figure(const std::vector<BugPower>& rows, std::uint64_t replicates) {
  Section section{
      SectionId::power, "Bugs by method and budget",
      fmt::format("How many of {} caught each bug. A column is named by its method's initial and "
                  "the power of ten of its walks. The last row counts false alarms.",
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
    const std::string bug(bug_name(row));
    map.rows.names.push_back(bug);
    for (const Detection& detection : row.detections) {
      const std::string_view method = name_in(kSimMethods, detection.budget.method);
      const double share = static_cast<double>(detection.caught) / static_cast<double>(replicates);
      map.tiles.push_back({shade(Ramp::blues, share),
                           fmt::format("{}, {} at {}: {}", bug, method,
                                       walks_text(detection.budget.walks), detection.caught),
                           std::to_string(detection.caught), share > 0.5});
    }
  }
  section.svg = map.svg();
  return section;
}

}  // namespace knightwalk::report_detail
