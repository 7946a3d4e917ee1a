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
    marks,
    /// Small marks, each with its own bar however many they are.
    dots
  };

  /// Empty to stay out of the legend.
  std::string name;
  Style style;
  /// An index into the palette, or -1 for black. It also picks the mark or the dashes, so that a
  /// series can be told apart without colour.
  int colour;
  std::vector<Point> points{};
};

/// How many series of marks can be told apart.
inline constexpr std::size_t kPaletteSize = 12;

struct Plot {
  std::string x_label;
  Scale x_scale;
  std::string y_label;
  Scale y_scale;
  std::vector<Series> series{};

  [[nodiscard]] std::string svg() const;
};

/// Short panels, one above the other, that share an x axis. The first series of each is its title.
[[nodiscard]] std::string stacked_svg(const std::vector<Plot>& panels);

}  // namespace knightwalk::report_detail
