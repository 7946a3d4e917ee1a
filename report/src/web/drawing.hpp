/// Pictures as SVG: a canvas, and the plots and heat maps that are drawn on one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::report_detail {

struct Position {
  double x = 0;
  double y = 0;
};

/// An SVG picture. All have one width, at which their text is legible on a phone and in one column
/// of a paper.
class Canvas {
 public:
  static constexpr double kWidth = 480;
  static constexpr double kLineHeight = 19;
  enum class Anchor { start, middle, end };

  /// About how wide text() draws it, erring on the wide side.
  [[nodiscard]] static double width_of(std::string_view text);

  /// With its middle left out, if it is wider than that.
  [[nodiscard]] static std::string fitted(std::string_view text, double width);

  /// `markup` is not escaped.
  void add(std::string_view markup) { body_ += markup; }
  void line(Position from, Position to, std::string_view colour);
  void box(Position corner, Position size, std::string_view fill, std::string_view stroke = "none");
  /// Vertically centred on `at`. A number after "10^" becomes a superscript.
  void text(Position at, std::string_view words, Anchor anchor = Anchor::start,
            std::string_view attributes = "");
  void vertical_text(Position centre, std::string_view words);

  /// Finds room for the next entry of a legend that begins at `top`, and writes its name. Returns
  /// the centre of the space for its symbol.
  Position legend_entry(double top, std::string_view name);
  [[nodiscard]] double legend_height() const {
    return next_entry_.x > 0 ? next_entry_.y + kLineHeight : 0;
  }

  [[nodiscard]] std::string svg(double height, std::string_view description) const;

 private:
  std::string body_;
  Position next_entry_;
};

/// From 0 to 1 or more, `linear` has whole ticks, as steps need, and `real` has any.
enum class Scale { linear, real, logarithmic, percent };

struct Point {
  Probability x;
  Probability y;
  Probability low = y;
  Probability high = y;
  bool hollow = false;
};

struct Series {
  enum class Style {
    /// These two have a band from low to high, if those differ.
    line,
    dashed,
    /// A mark on each point, joined by a thin line. From low to high goes a bar, or a band if the
    /// points are many.
    marks,
    /// Marks that are not joined, each with its own bar however many they are.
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

/// A black, dashed line at that height.
[[nodiscard]] inline Series level_line(std::string name, Probability y, Probability first_x,
                                       Probability last_x) {
  return {std::move(name), Series::Style::dashed, -1, {{first_x, y}, {last_x, y}}};
}

/// Lines and points on two axes.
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

/// A bar for each value, below its name. The scale is logarithmic if a bar would be too short to
/// see.
struct BarChart {
  struct Bar {
    std::string name;
    /// It may be negative or infinite. Without one, the name is a heading for the bars below.
    std::optional<Probability> value{};
    /// As for a Series.
    int colour = 0;
  };

  std::string quantity;
  std::vector<Bar> bars{};

  [[nodiscard]] std::string svg() const;
};

/// Each changes steadily in lightness, so it can be read with colour-blindness or in grey print.
enum class ColourMap { viridis, blues, oranges };

/// The colour at a share from 0 to 1.
[[nodiscard]] std::string colour_at(ColourMap colours, double share);

inline constexpr auto kRejectedFill = "url(#rejected)";
inline constexpr auto kUnresolvedFill = "url(#unresolved)";
inline constexpr auto kBlockedFill = "url(#blocked)";

/// A rectangle of coloured tiles: a board, a grid of cases, or a table.
struct HeatMap {
  struct Tile {
    std::string fill;
    /// Shown on hover.
    std::string tooltip;
    /// Written on the tile, if there is room.
    std::string text{};
    bool is_dark = false;
  };
  struct Labels {
    std::string label;
    /// One for each row or column. As many are written as fit.
    std::vector<std::string> names;
  };
  struct ColourBar {
    ColourMap colours;
    std::string label;
    std::string low;
    std::string high;
  };
  struct LegendEntry {
    std::string fill;
    std::string name;
  };

  Labels rows;
  Labels cols;
  /// Row by row.
  std::vector<Tile> tiles{};
  std::string heading{};
  std::optional<ColourBar> bar{};
  std::vector<LegendEntry> legend{};
  /// A tile to draw a ring around.
  std::optional<std::size_t> highlighted{};
  bool has_square_tiles = false;

  [[nodiscard]] std::string svg() const;
};

/// Places values on a linear scale that includes 0, or on a logarithmic one from the least above 0.
/// It ignores infinity.
class ColourScale {
 public:
  void add(Probability value);
  /// Gives the lowest colour to all that is more than so many decades below the most.
  void limit_decades(double decades);

  /// The least above 0; and the ends of the linear scale.
  [[nodiscard]] Probability least() const { return least_; }
  [[nodiscard]] Probability lowest() const { return lowest_; }
  [[nodiscard]] Probability most() const { return most_; }
  [[nodiscard]] bool is_empty() const { return lowest_ == most_; }
  /// Whether a linear scale would give the smaller values all one colour.
  [[nodiscard]] bool needs_logarithms() const {
    return lowest_.is_zero() && most_ > least_ * 100.0;
  }
  /// From 0 to 1, for a value other than 0.
  [[nodiscard]] double share_of(Probability value, bool is_logarithmic) const;
  [[nodiscard]] HeatMap::ColourBar bar(ColourMap colours, const std::string& quantity,
                                       bool is_logarithmic) const;

 private:
  Probability least_;
  Probability lowest_;
  Probability most_;
  bool is_limited_ = false;
};

}  // namespace knightwalk::report_detail
