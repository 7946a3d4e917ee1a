/// What the writers say of a mean over the layouts of random traps.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "knightwalk/base/text.hpp"
#include "knightwalk/stats/layout_mean.hpp"
#include "report/src/rounding.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

[[nodiscard]] inline bool has_layouts(const Grid& grid) {
  return grid.boards.front().has_layouts();
}

/// Of the traps, for a command that draws nothing else.
[[nodiscard]] inline std::optional<std::uint64_t> layout_seed(const Grid& grid) {
  const std::optional<Traps>& traps = grid.boards.front().lattice().traps;
  return traps ? std::optional(traps->seed) : std::nullopt;
}

[[nodiscard]] inline std::string_view interval_name(const LayoutInterval& interval) {
  if (interval.low == interval.high) return "none";
  return interval.is_distribution_free ? "distribution-free" : "student-t";
}

/// The interval of a row that has `over_layouts`, around `mean_of(row)`. Nothing without traps.
template <class Row, class MeanOf>
void add_layout_columns(Table<Row>& table, const Grid& grid, double confidence, MeanOf mean_of) {
  if (!has_layouts(grid)) return;
  const auto interval = [](const Row& row) {
    return row.over_layouts.value_or(LayoutInterval{0.0, HUGE_VAL, true});
  };
  const auto shown = [=](const Row& row) {
    const LayoutInterval ends = interval(row);
    if (ends.low == ends.high || ends.high == HUGE_VAL)
      return RoundedEstimate{"", to_string(ends.low, 6), to_string(ends.high, 6)};
    return rounded(mean_of(row), ends.low, ends.high);
  };
  const Style data{.formats = kData | kHtmlCsv, .added = kLatticeColumns};
  table.insert(table.end(),
               {{"low", data, [=](auto& r) { return interval(r).low; }},
                {"low", {kText | kHtml, 10}, [=](auto& r) { return shown(r).low; }},
                {"high", data, [=](auto& r) { return interval(r).high; }},
                {"high", {kText | kHtml, 10}, [=](auto& r) { return shown(r).high; }},
                {"interval",
                 {.added = kLatticeColumns},
                 [=](auto& r) { return interval_name(interval(r)); }},
                {"confidence", data, [=](auto& /*r*/) { return number(confidence); }}});
}

/// Counts the means whose interval had to be a distribution-free one.
class LayoutCaveat {
 public:
  void add(const std::optional<LayoutInterval>& interval) {
    ++cases_;
    if (interval && interval->is_distribution_free) ++widened_;
  }

  [[nodiscard]] std::string text() const {
    if (widened_ == 0) return {};
    return fmt::format(
        "{} too few, too skewed or too alike for Student's t: rare layouts that were not drawn may "
        "hold much of the mean. The interval there is a wide one that holds for any distribution; "
        "more --layouts narrow it.\n",
        cases_ == 1 ? "The layouts are"
                    : fmt::format("In {} of the {} cases, the layouts are", grouped(widened_),
                                  grouped(cases_)));
  }

 private:
  std::uint64_t cases_ = 0;
  std::uint64_t widened_ = 0;
};

/// Follows a text table. It is empty without traps.
[[nodiscard]] inline std::string layouts_footer(const Grid& grid, double confidence) {
  const std::optional<Traps>& traps = grid.boards.front().lattice().traps;
  return traps ? fmt::format(
                     "\nMeans over {}, with {} intervals for the mean over all possible layouts, "
                     "seed {}.\n",
                     counted(traps->layouts, "layout"), percent_text(confidence), traps->seed)
               : "";
}

}  // namespace knightwalk::report_detail
