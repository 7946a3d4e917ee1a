#pragma once

#include <optional>
#include <vector>

#include "report/src/web/figures.hpp"

namespace knightwalk::report_detail {

/// The mean against the density of traps: from the grid's first start, for each piece and board,
/// at a few of the steps.
class DensityFigure {
 public:
  explicit DensityFigure(const Grid& grid);

  /// The point's x is filled in.
  void add(const Problem& problem, Point point);
  /// Nothing unless there are several densities.
  [[nodiscard]] std::optional<Section> section() const;

 private:
  std::vector<std::int64_t> steps_;
  /// Each trace's problem is that of its first density.
  std::vector<Trace> traces_;
  bool names_pieces_;
  bool names_boards_;
};

}  // namespace knightwalk::report_detail
