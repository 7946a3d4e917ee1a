/// Figures of a value against the steps, and the sample of a grid that they are drawn from.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/stats/layout_mean.hpp"
#include "report/src/cases.hpp"
#include "report/src/web/drawing.hpp"
#include "report/src/web/sweep_figures.hpp"

namespace knightwalk::report_detail {

/// What a run found from one start. Each point's x is its steps.
struct Trace {
  /// At the last step to draw. If that is ever, the figure chooses its own.
  Case problem;
  std::string name;
  std::vector<Point> points{};
  /// The accepted answers of a solver on trial, which are drawn if there is no exact curve.
  std::vector<Point> answers{};
  /// What it found without a limit on the steps.
  std::optional<Point> ever{};

  /// The point's x is filled in.
  void add(Horizon horizon, Point point);
};

/// A curve is thinned to about this many points.
inline constexpr std::size_t kMostPoints = 200;

/// Up to `most` numbers from 0 to `last`, evenly spaced, with both ends.
[[nodiscard]] std::vector<std::int64_t> evenly_spaced(std::int64_t last, std::int64_t most);

/// Where a figure's steps end. It is ever only if that is the only horizon.
[[nodiscard]] Horizon last_drawn(const Steps& steps);

/// The traces, each against its exact curve and with its value for ever as a level. The axis of a
/// probability is logarithmic, and that of a total linear. `caption` says what they are.
void add_survival_figure(Page& page, const std::vector<Trace>& traces, const std::string& caption,
                         const FigureSources& sources);

/// The traces hold the chances that the walk ends in exactly each step.
[[nodiscard]] std::optional<Section> first_passage_figure(const std::vector<Trace>& traces);

/// Lists the points under the name of their series.
void list_points(Section& section, std::string_view series, const std::vector<Point>& points,
                 std::string_view x_name, std::string_view y_name);

/// The table of a page, from the first rows of that many.
[[nodiscard]] Section cases_section(std::vector<Fields> rows, std::uint64_t all);

/// Keeps the little that a page shows of a grid: its first rows, the curves of a few starts, and
/// the range of its values.
class CaseSample {
 public:
  explicit CaseSample(const Grid& grid);

  [[nodiscard]] bool has_room() const { return rows_.size() < 100; }
  template <class Row>
  void add_row(const Table<Row>& columns, const Row& row) {
    ++cases_;
    if (has_room()) rows_.push_back(fields_of(columns, kPage, row));
  }
  /// The point's x is filled in.
  void add_point(const Case& problem, Point point);
  void add_value(Probability value, const std::optional<LayoutInterval>& over_layouts);

  [[nodiscard]] std::vector<Trace>& traces() { return traces_; }

  [[nodiscard]] bool has_values() const { return least_.has_value(); }
  /// "is 0.25", or "runs from 0.1 to 0.25". Of means over layouts, it gives only the intervals'
  /// outermost ends, at that confidence.
  [[nodiscard]] std::string range_text(int digits, double confidence,
                                       std::string_view unit = "") const;
  /// "For the knight on 8x8 ...", or "Over 64 cases".
  [[nodiscard]] std::string subject() const;

  /// Goes on with the curves under that caption, the values for ever by start, any densities of
  /// traps, the board and the table of cases. Estimates also get a figure of their differences from
  /// the exact values.
  [[nodiscard]] Draft draft(Page page, std::string caption, FigureSources sources,
                            bool are_estimates = false) const;

 private:
  void add_density_point(const Case& problem, Point point);

  Steps steps_;
  std::uint64_t starts_;
  std::vector<Trace> traces_;
  /// The first few starts that have a value for ever, unless a map shows those.
  std::vector<Trace> ends_;
  /// The mean against the density of traps: from the grid's first start, for each piece and board,
  /// at a few of the horizons. Each trace's case is that of its first density.
  std::vector<Trace> densities_;
  std::vector<Horizon> density_horizons_;
  SweepFigures sweep_;
  bool names_pieces_;
  bool names_boards_;
  std::vector<Fields> rows_;
  std::uint64_t cases_ = 0;
  std::optional<Probability> least_;
  Probability most_ = -HUGE_VAL;
  bool is_over_layouts_ = false;
};

}  // namespace knightwalk::report_detail
