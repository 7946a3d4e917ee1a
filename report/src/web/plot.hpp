/// Lines and points on two axes.
#pragma once

#include <string>
#include <vector>

#include "report/src/web/axis.hpp"

namespace knightwalk::report_detail {

struct Point {
  Probability x;
  Probability y;
  Probability low = y;
  Probability high = y;
  bool hollow = false;
};

struct Series {
  enum class Style {
    line,
    dashed,
    /// A mark on each point. From low to high goes a bar, or a band if the points are many.
    marks
  };

  /// Empty to stay out of the legend.
  std::string name;
  Style style;
  /// Picks the colour, and for those who cannot tell colours apart, the mark or the dashes. Below 0
  /// it is black.
  int look;
  std::vector<Point> points{};
  /// Moves the marks this far to the right, so that those of several series do not hide each other.
  double nudge = 0;
};

inline constexpr std::size_t kPaletteSize = 6;

struct Plot {
  std::string x_label;
  Scale x_scale;
  std::string y_label;
  Scale y_scale;
  std::vector<Series> series{};

  [[nodiscard]] std::string svg() const;
};

/// Low panels, one above the other, for plots with the same x. Each is named by its first series.
[[nodiscard]] std::string stacked_svg(const std::vector<Plot>& panels);

}  // namespace knightwalk::report_detail
