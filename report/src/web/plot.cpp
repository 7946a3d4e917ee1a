#include "report/src/web/plot.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>

#include "report/src/web/canvas.hpp"

namespace knightwalk::report_detail {
namespace {

/// The Okabe-Ito palette, which readers with colour-blindness can tell apart. Its colours come
/// round again with other marks.
std::string_view colour_code(int colour) {
  constexpr std::array<std::string_view, 6> kColours{"#0072b2", "#d55e00", "#009e73",
                                                     "#cc79a7", "#e69f00", "#56b4e9"};
  return colour < 0 ? "#1a1a1a" : kColours[colour % kColours.size()];
}

bool has_marks(const Series& series) {
  return series.style == Series::Style::marks || series.style == Series::Style::dots;
}

std::string stroke_of(const Series& series) {
  constexpr std::array<std::string_view, 6> kDashes{"none", "7 3", "2 2", "8 2 2 2", "4 4", "12 3"};
  std::string_view dashes = "none";
  if (series.style == Series::Style::dashed)
    dashes = series.colour < 0 ? "5 4" : kDashes[series.colour % kDashes.size()];
  return fmt::format(
      R"(fill="none" stroke="{}" stroke-width="1.5" stroke-linejoin="round" stroke-dasharray="{}")",
      colour_code(series.colour), dashes);
}

void draw_mark(Canvas& canvas, Position at, int colour, double size, bool hollow) {
  constexpr std::array<std::string_view, 6> kShapes{
      "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0", "M-.9-.9h1.8v1.8h-1.8z", "M0-1.2l1.1 2h-2.2z",
      "M0-1.3l1.2 1.3l-1.2 1.3l-1.2-1.3z", "M0 1.2l1.1-2h-2.2z",    "M1.2 0l-2 1.1v-2.2z"};
  const std::size_t place = std::max(colour, 0);
  const std::size_t shape = (place + place / kShapes.size()) % kShapes.size();
  canvas.add(
      fmt::format("<path transform=\"translate({:.1f} {:.1f})scale({})\" d=\"{}\" fill=\"{}\" "
                  "stroke=\"{}\" stroke-width=\".35\"/>\n",
                  at.x, at.y, size, kShapes[shape], hollow ? "#fff" : colour_code(colour),
                  colour_code(colour)));
}

Axis axis_for(const std::vector<Series>& all, Scale scale,
              std::initializer_list<Probability Point::*> parts, int most_ticks) {
  std::vector<Probability> values;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      for (const auto part : parts) values.push_back(point.*part);
    }
  }
  return {scale, values, most_ticks};
}

double widest_label(const Axis& axis) {
  double width = 0;
  for (const Axis::Tick& tick : axis.ticks()) width = std::max(width, Canvas::width_of(tick.label));
  return width;
}

constexpr double kPlotTop = 16;

class Axes {
 public:
  Axes(const Plot& plot, double top, double bottom)
      : y_(axis_for(plot.series, plot.y_scale, {&Point::y, &Point::low, &Point::high},
                    bottom - top > 200 ? 7 : 3)),
        x_(axis_for(plot.series, plot.x_scale, {&Point::x}, 8)),
        left_(widest_label(y_) + 36),
        top_(top),
        bottom_(bottom) {
    for (int ticks = 6; ticks > 1 && is_crowded(); --ticks)
      x_ = axis_for(plot.series, plot.x_scale, {&Point::x}, ticks);
  }

  void draw_grid(Canvas& canvas) const {
    for (const Axis::Tick& tick : x_.ticks())
      canvas.line({x_at(tick.place), top_}, {x_at(tick.place), bottom_ + 4}, "#ddd");
    for (const Axis::Tick& tick : y_.ticks()) {
      canvas.line({left_ - 4, y_at(tick.place)}, {right(), y_at(tick.place)}, "#ddd");
      canvas.text({left_ - 7, y_at(tick.place)}, tick.label, Canvas::Anchor::end);
    }
    canvas.box({left_, top_}, {right() - left_, bottom_ - top_}, "none", "#555");
    for (const double shift : {-2, 2}) {
      const double y = y_at(y_.break_height() / 2) + shift;
      if (y_.break_height() > 0) canvas.line({left_ - 5, y + 2}, {left_ + 5, y - 2}, "#1a1a1a");
    }
  }

  /// Only the lowest panel of a figure has these.
  void draw_labels(Canvas& canvas, const Plot& plot) const {
    for (const Axis::Tick& tick : x_.ticks())
      canvas.text({x_at(tick.place), bottom_ + 16}, tick.label, Canvas::Anchor::middle);
    canvas.text({(left_ + right()) / 2, bottom_ + 36}, plot.x_label, Canvas::Anchor::middle);
    canvas.vertical_text({11, (kPlotTop + bottom_) / 2}, plot.y_label);
  }

  void draw_title(Canvas& canvas, std::string_view title) const {
    canvas.text({left_, top_ - 10}, title);
  }

  void draw(Canvas& canvas, const Series& series) const {
    constexpr std::size_t kMostBars = 20;
    const std::vector<Point>& points = series.points;
    if (!has_marks(series)) {
      return canvas.add(fmt::format("<polyline points=\"{}\" {}/>\n",
                                    coordinates(points, &Point::y), stroke_of(series)));
    }
    const bool are_many = points.size() > kMostBars;
    const bool is_band = are_many && series.style == Series::Style::marks;
    if (is_band) {
      canvas.add(fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\".22\"/>\n",
                             coordinates(points, &Point::high),
                             coordinates({points.rbegin(), points.rend()}, &Point::low),
                             colour_code(series.colour)));
    }
    for (const Point& point : points) {
      const auto at = [&](Probability y) { return position(point.x, y); };
      if (!is_band) canvas.line(at(point.low), at(point.high), colour_code(series.colour));
      draw_mark(canvas, at(point.y), series.colour, are_many ? 1.6 : 3.2, point.hollow);
    }
  }

 private:
  [[nodiscard]] double right() const {
    return Canvas::kWidth - std::max(12.0, widest_label(x_) / 2);
  }
  [[nodiscard]] bool is_crowded() const {
    return (widest_label(x_) + 8) * static_cast<double>(x_.ticks().size() - 1) > right() - left_;
  }
  // A margin keeps the marks at the ends inside the box.
  [[nodiscard]] double x_at(double place) const {
    return left_ + 7 + place * (right() - left_ - 14);
  }
  [[nodiscard]] double y_at(double place) const {
    return bottom_ - 7 - place * (bottom_ - top_ - 14);
  }
  [[nodiscard]] Position position(Probability x, Probability y) const {
    return {x_at(x_.fraction_of(x)), y_at(y_.fraction_of(y))};
  }

  [[nodiscard]] std::string coordinates(const std::vector<Point>& points,
                                        Probability Point::*height) const {
    std::string text;
    for (const Point& point : points) {
      const Position at = position(point.x, point.*height);
      text += fmt::format("{:.1f},{:.1f} ", at.x, at.y);
    }
    return text;
  }

  Axis y_;
  Axis x_;
  double left_;
  double top_;
  double bottom_;
};

}  // namespace

std::string Plot::svg() const {
  constexpr double kBottom = 270;
  constexpr double kLegendTop = kBottom + 50;
  Canvas canvas;
  const Axes axes(*this, kPlotTop, kBottom);
  axes.draw_grid(canvas);
  axes.draw_labels(canvas, *this);
  for (const Series& one : series) {
    axes.draw(canvas, one);
    if (one.name.empty()) continue;
    const Position at = canvas.legend_entry(kLegendTop, one.name);
    if (has_marks(one)) {
      draw_mark(canvas, at, one.colour, 3.6, false);
    } else {
      canvas.add(
          fmt::format("<path d=\"M{:.1f} {:.1f}h28\" {}/>\n", at.x - 14, at.y, stroke_of(one)));
    }
  }
  return canvas.svg(kLegendTop + canvas.legend_height() + 2, y_label + " against " + x_label);
}

std::string stacked_svg(const std::vector<Plot>& panels) {
  Canvas canvas;
  double bottom = 0;
  for (const Plot& panel : panels) {
    const Axes axes(panel, bottom + 24, bottom + 100);
    bottom += 100;
    axes.draw_grid(canvas);
    axes.draw_title(canvas, panel.series.front().name);
    for (const Series& series : panel.series) axes.draw(canvas, series);
    if (&panel == &panels.back()) axes.draw_labels(canvas, panel);
  }
  return canvas.svg(bottom + 50, panels.front().y_label + " against " + panels.front().x_label);
}

}  // namespace knightwalk::report_detail
