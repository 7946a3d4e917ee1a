/// The answer against each constant of a model.
#pragma once

#include <vector>

#include "report/src/web/drawing.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// Keeps one point for each model that has constants: from its first start, at its last horizon.
class SweepFigures {
 public:
  void add(const Case& problem, Point point);
  /// Estimates are drawn against the exact values, where the model is small enough to solve.
  void add_to(Page& page, const FigureSources& sources, bool are_estimates) const;

 private:
  std::vector<std::pair<Case, Point>> points_;
};

}  // namespace knightwalk::report_detail
