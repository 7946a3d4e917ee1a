/// The figures of a cohort trace, of outcomes and of visits.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/model/grid.hpp"
#include "report/src/web/drawing.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// A distribution may be too large to keep, so this keeps only what it draws: the last case of a
/// board, the trace from one start of a chain, and bars for the first few starts. It passes over a
/// start that the walk never leaves, unless there is no other.
class DistributionFigures {
 public:
  DistributionFigures(const Grid& grid, bool are_visits)
      : steps_(grid.steps), cases_(count_cases(grid)), are_visits_(are_visits) {}

  /// In the order of the grid.
  void add(const Distribution& found);
  [[nodiscard]] Page page(const FigureSources& sources) const;

 private:
  void add_bars(const Distribution& found);
  void add_to_trace(const Distribution& found);
  void add_trace_figures(Page& page) const;

  Steps steps_;
  std::uint64_t cases_;
  bool are_visits_;
  std::uint64_t seen_ = 0;
  /// The case that heads the page, and what the headline says of it.
  std::optional<Case> shown_;
  std::string finding_;
  /// Whether the next start is to take its place.
  bool is_dull_ = false;
  std::optional<Section> map_;
  std::vector<BarChart::Bar> chart_;
  Section bars_;
  /// Some steps from the start of `shown_`.
  std::vector<Distribution> trace_;
};

}  // namespace knightwalk::report_detail
