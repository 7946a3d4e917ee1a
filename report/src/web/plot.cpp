#include "web/plot.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>

#include "web/canvas.hpp"

namespace knightwalk {
namespace {

/// Okabe and Ito's, which the colour-blind can tell apart.
std::string_view colour_of(int look) {
  constexpr std::array<std::string_view, kMostLooks> kColours{"#0072b2", "#d55e00", "#009e73",
                                                              "#cc79a7", "#e69f00", "#56b4e9"};
  return look < 0 ? "#1a1a1a" : kColours[look % kMostLooks];
}

std::string stroke_of(const Series& series) {
  constexpr std::array<std::string_view, kMostLooks> kDashes{"none",    "7 3", "2 2",
                                                             "8 2 2 2", "4 4", "12 3"};
  std::string_view dashes = "none";
  if (series.style == Series::Style::dashed)
    dashes = series.look < 0 ? "5 4" : kDashes[series.look % kMostLooks];
  return fmt::format(
      R"(fill="none" stroke="{}" stroke-width="1.5" stroke-linejoin="round" stroke-dasharray="{}")",
      colour_of(series.look), dashes);
}

void draw_mark(Canvas& canvas, Spot at, int look, double size, bool hollow) {
  constexpr std::array<std::string_view, kMostLooks> kShapes{
      "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0", "M-.9-.9h1.8v1.8h-1.8z", "M0-1.2l1.1 2h-2.2z",
      "M0-1.3l1.2 1.3l-1.2 1.3l-1.2-1.3z", "M0 1.2l1.1-2h-2.2z",    "M1.2 0l-2 1.1v-2.2z"};
  canvas.add(
      fmt::format("<path transform=\"translate({:.1f} {:.1f})scale({})\" d=\"{}\" fill=\"{}\" "
                  "stroke=\"{}\" stroke-width=\".35\"/>\n",
                  at.x, at.y, size, kShapes[std::max(look, 0) % kMostLooks],
                  hollow ? "#fff" : colour_of(look), colour_of(look)));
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

class Frame {
 public:
  static constexpr double kTop = 16;
  static constexpr double kBottom = 270;

  explicit Frame(const Plot& plot)
      : y_(axis_for(plot.series, plot.y_scale, {&Point::y, &Point::low, &Point::high}, 7)),
        x_(axis_for(plot.series, plot.x_scale, {&Point::x}, 8)),
        left_(widest_label(y_) + 36) {
    for (int ticks = 6; ticks > 1 && is_crowded(); --ticks)
      x_ = axis_for(plot.series, plot.x_scale, {&Point::x}, ticks);
  }

  void draw_axes(Canvas& canvas, const Plot& plot) const {
    for (const Axis::Tick& tick : x_.ticks()) {
      canvas.line({x_at(tick.place), kTop}, {x_at(tick.place), kBottom + 4}, "#ddd");
      canvas.text({x_at(tick.place), kBottom + 16}, tick.label, Canvas::Anchor::middle);
    }
    for (const Axis::Tick& tick : y_.ticks()) {
      canvas.line({left_ - 4, y_at(tick.place)}, {right(), y_at(tick.place)}, "#ddd");
      canvas.text({left_ - 7, y_at(tick.place)}, tick.label, Canvas::Anchor::end);
    }
    canvas.box({left_, kTop}, {right() - left_, kBottom - kTop}, "none", "#555");
    for (const double shift : {-2, 2}) {
      const double y = y_at(y_.floor() / 2) + shift;
      if (y_.floor() > 0) canvas.line({left_ - 5, y + 2}, {left_ + 5, y - 2}, "#1a1a1a");
    }
    canvas.text({(left_ + right()) / 2, kBottom + 36}, plot.x_label, Canvas::Anchor::middle);
    canvas.upright_text({11, (kTop + kBottom) / 2}, plot.y_label);
  }

  void draw(Canvas& canvas, const Series& series) const {
    constexpr std::size_t kMostBars = 20;
    const std::vector<Point>& points = series.points;
    if (series.style != Series::Style::marks) {
      return canvas.add(fmt::format("<polyline points=\"{}\" {}/>\n", trail(points, &Point::y),
                                    stroke_of(series)));
    }
    const bool is_band = points.size() > kMostBars;
    if (is_band) {
      canvas.add(fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\".22\"/>\n",
                             trail(points, &Point::high),
                             trail({points.rbegin(), points.rend()}, &Point::low),
                             colour_of(series.look)));
    }
    for (const Point& point : points) {
      if (!is_band)
        canvas.line(spot(point.x, point.low), spot(point.x, point.high), colour_of(series.look));
      draw_mark(canvas, spot(point.x, point.y), series.look, is_band ? 1.6 : 3.2, point.hollow);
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
  [[nodiscard]] static double y_at(double place) {
    return kBottom - 7 - place * (kBottom - kTop - 14);
  }
  [[nodiscard]] Spot spot(Probability x, Probability y) const {
    return {x_at(x_.place_of(x)), y_at(y_.place_of(y))};
  }

  [[nodiscard]] std::string trail(const std::vector<Point>& points,
                                  Probability Point::*height) const {
    std::string text;
    for (const Point& point : points) {
      const Spot at = spot(point.x, point.*height);
      text += fmt::format("{:.1f},{:.1f} ", at.x, at.y);
    }
    return text;
  }

  Axis y_;
  Axis x_;
  double left_;
};

}  // namespace

std::string Plot::svg() const {
  constexpr double kLegendTop = Frame::kBottom + 50;
  Canvas canvas;
  const Frame frame(*this);
  frame.draw_axes(canvas, *this);
  for (const Series& one : series) {
    frame.draw(canvas, one);
    if (one.name.empty()) continue;
    const Spot at = canvas.legend_entry(kLegendTop, one.name);
    if (one.style == Series::Style::marks) {
      draw_mark(canvas, at, one.look, 3.6, false);
    } else {
      canvas.add(
          fmt::format("<path d=\"M{:.1f} {:.1f}h28\" {}/>\n", at.x - 14, at.y, stroke_of(one)));
    }
  }
  return canvas.svg(kLegendTop + canvas.legend_height() + 2, y_label + " against " + x_label);
}

}  // namespace knightwalk
