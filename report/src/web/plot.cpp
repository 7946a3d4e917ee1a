// Lines and points on two axes, and bars on one.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "report/src/web/drawing.hpp"

namespace knightwalk::report_detail {
namespace {

/// An axis that spans some values, with round numbers for its ends and ticks.
class Axis {
 public:
  struct Tick {
    /// Along the axis, from 0 to 1.
    double place;
    std::string label;
  };

  /// `most_ticks` is approximate. A logarithmic axis shows 0 below a break.
  Axis(Scale scale, const std::vector<Probability>& values, int most_ticks);

  [[nodiscard]] double fraction_of(Probability value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  /// The fraction of the axis that lies below the break, or 0 if it has none.
  [[nodiscard]] double break_height() const { return break_; }

 private:
  [[nodiscard]] double coordinate(Probability value) const;
  [[nodiscard]] double fraction_at(double coordinate) const;
  void tick_evenly(double least_step, int most_ticks);

  Scale scale_;
  /// Whether a logarithmic scale spans so little that its ticks are plain numbers.
  bool is_narrow_ = false;
  double low_ = 0;
  double high_ = 0;
  double break_ = 0;
  std::vector<Tick> ticks_;
};

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_step(double least) {
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least * (1 - 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

/// With enough digits to tell it from the next tick, `step` away.
std::string tick_label(double value, double step) {
  if (std::abs(value) < step / 2) return "0";
  const auto digits = static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9) -
                                       std::floor(std::log10(step) + 1e-9));
  if (step >= 1 && std::abs(value) < 1e5) return fmt::format("{:.0f}", value);
  std::string text = fmt::format("{:.{}g}", value, std::max(1, digits + 1));
  for (const std::string_view padding : {"+0", "+"}) {
    if (const std::size_t at = text.find(padding); at != std::string::npos)
      text.erase(at, padding.size());
  }
  if (const std::size_t at = text.find("e-0"); at != std::string::npos) text.erase(at + 2, 1);
  return text;
}

Axis::Axis(Scale scale, const std::vector<Probability>& values, int most_ticks) : scale_(scale) {
  std::vector<double> coordinates;
  for (const Probability value : values) {
    if (scale == Scale::logarithmic && value.is_zero()) break_ = 0.09;
    if (std::isfinite(coordinate(value))) coordinates.push_back(coordinate(value));
  }
  if (coordinates.empty()) coordinates.push_back(0);
  low_ = *std::ranges::min_element(coordinates);
  high_ = *std::ranges::max_element(coordinates);

  const bool is_flat =
      high_ - low_ <= 1e-12 * std::max(std::abs(high_), scale == Scale::logarithmic ? 1.0 : 0.0);
  if (scale == Scale::logarithmic) {
    is_narrow_ = !is_flat && high_ - low_ < 0.5 && std::abs(low_) < 300;
    if (is_flat) low_ -= 1;
  } else if (is_flat) {
    high_ = std::max(high_, 0.0) + (high_ == 0 ? 1 : 0);
    low_ = std::min(low_, 0.0);
  }
  if (is_narrow_) {
    low_ = std::pow(10.0, low_);
    high_ = std::pow(10.0, high_);
  }
  // Step counts and decades take only whole ticks.
  const bool is_whole = (scale == Scale::logarithmic && !is_narrow_) ||
                        (scale == Scale::linear && low_ == 0 && high_ >= 1);
  tick_evenly(is_whole ? 1 : 0, most_ticks);
  if (break_ > 0) ticks_.push_back({0, "0"});
}

void Axis::tick_evenly(double least_step, int most_ticks) {
  const double step = round_step(std::max(least_step, (high_ - low_) / most_ticks));
  // A long logarithmic scale would waste whole decades if it ended on a tick.
  double end_step = step;
  if (scale_ == Scale::logarithmic && !is_narrow_ && high_ - low_ > 2) end_step /= 5;
  low_ = std::floor(low_ / end_step + 1e-9) * end_step;
  high_ = std::ceil(high_ / end_step - 1e-9) * end_step;
  const auto first = std::llround(std::ceil(low_ / step - 1e-3));
  const auto last = std::llround(std::floor(high_ / step + 1e-3));
  if (is_narrow_) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  for (auto index = first; index <= last; ++index) {
    const double value = static_cast<double>(index) * step;
    std::string label = tick_label(value, step);
    if (scale_ == Scale::percent) label = tick_label(100 * value, 100 * step) + '%';
    if (scale_ == Scale::logarithmic && !is_narrow_)
      label = index == 0 ? "1" : fmt::format("10^{:.0f}", value);
    ticks_.push_back({fraction_at(is_narrow_ ? std::log10(value) : value), label});
  }
}

double Axis::coordinate(Probability value) const {
  return scale_ == Scale::logarithmic ? value.log10() : value.to_double();
}

double Axis::fraction_at(double coordinate) const {
  return break_ + (1 - break_) * (coordinate - low_) / (high_ - low_);
}

double Axis::fraction_of(Probability value) const {
  // An interval without an end runs through the margin to the frame.
  if (!value.is_finite()) return value > 0.0 ? 1.03 : -0.03;
  return scale_ == Scale::logarithmic && value.is_zero() ? 0 : fraction_at(coordinate(value));
}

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
    dashes = series.colour < 0
                 ? "5 4"
                 : kDashes[(series.colour + 3 * (series.colour / 6)) % kDashes.size()];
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

/// A logarithmic axis begins well below the least value, so that this has a bar too.
Axis bar_axis(const ColourScale& values, bool is_logarithmic) {
  constexpr int kTicks = 5;
  if (!is_logarithmic) return {Scale::real, {values.lowest(), values.most()}, kTicks};
  const double decades = std::min(300.0, 0.5 + (values.most() / values.least()).log10() / 12);
  return {Scale::logarithmic, {values.least() * std::pow(0.1, decades), values.most()}, kTicks};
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

  void draw(Canvas& canvas, const Series& series, std::span<const Series> later = {}) const {
    constexpr std::size_t kMostBars = 20;
    const std::vector<Point>& points = series.points;
    const bool are_many = points.size() > kMostBars;
    const auto is_wide = [](const Point& point) { return point.low != point.high; };
    const bool is_band = has_marks(series) ? are_many && series.style == Series::Style::marks
                                           : std::ranges::any_of(points, is_wide);
    if (is_band) {
      canvas.add(fmt::format("<polygon points=\"{}{}\" fill=\"{}\" fill-opacity=\".22\"/>\n",
                             coordinates(points, &Point::high),
                             coordinates({points.rbegin(), points.rend()}, &Point::low),
                             colour_code(series.colour)));
    }
    if (!has_marks(series)) {
      return canvas.add(fmt::format("<polyline points=\"{}\" {}/>\n",
                                    coordinates(points, &Point::y), stroke_of(series)));
    }
    // No line crosses the break of a logarithmic axis, where it would show values that nothing has.
    std::vector<Point> joined =
        series.style == Series::Style::marks ? points : std::vector<Point>();
    std::erase_if(joined,
                  [&](const Point& point) { return y_.break_height() > 0 && point.y.is_zero(); });
    if (joined.size() > 1) {
      canvas.add(
          fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\".8\"/>\n",
                      coordinates(joined, &Point::y), colour_code(series.colour)));
    }
    for (const Point& point : points) {
      const auto at = [&](Probability y) { return position(point.x, y); };
      if (!is_band) canvas.line(at(point.low), at(point.high), colour_code(series.colour));
      // A mark that later series will cover is drawn larger, so that its rim stays in sight.
      const auto covers = [&](const Series& other) {
        const auto twin = std::ranges::find(other.points, point.x, &Point::x);
        return has_marks(other) && twin != other.points.end() &&
               std::abs(at(twin->y).y - at(point.y).y) < 3;
      };
      const auto layers =
          static_cast<double>(std::min<std::ptrdiff_t>(3, std::ranges::count_if(later, covers)));
      draw_mark(canvas, at(point.y), series.colour, (are_many ? 1.6 : 3.2) + 1.7 * layers,
                point.hollow);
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
    axes.draw(canvas, one, {&one + 1, series.data() + series.size()});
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

std::string BarChart::svg() const {
  constexpr double kLeft = 20;
  constexpr double kLength = Canvas::kWidth - 2 * kLeft - 10;
  constexpr double kBarHeight = 12;
  ColourScale scale;
  for (const Bar& bar : bars) scale.add(bar.value.value_or(0.0));
  const bool is_logarithmic =
      scale.needs_logarithms() ||
      (scale.lowest().is_zero() && !scale.is_empty() && scale.most() < 1e-4);
  const Axis axis = bar_axis(scale, is_logarithmic);
  const double origin = axis.fraction_of(0.0);

  Canvas canvas;
  double top = 0;
  for (const Bar& bar : bars) {
    const std::string value = bar.value ? to_string(*bar.value, 4) : "";
    if (!bar.value && top > 0) top += 8;
    canvas.text({kLeft, top + 11},
                Canvas::fitted(bar.name, 0.94 * (kLength - Canvas::width_of(value))),
                Canvas::Anchor::start, bar.value ? "" : R"(font-weight="bold")");
    top += Canvas::kLineHeight + 2;
    if (!bar.value) continue;
    canvas.text({kLeft + kLength, top - 10}, value, Canvas::Anchor::end);
    canvas.box({kLeft, top}, {kLength, kBarHeight}, "#f0f0f0");
    const auto [from, to] = std::minmax({origin, std::min(1.0, axis.fraction_of(*bar.value))});
    if (!bar.value->is_zero())
      canvas.box({kLeft + kLength * from, top}, {kLength * (to - from), kBarHeight},
                 bar.value->is_finite() ? colour_code(bar.colour) : "#777");
    top += kBarHeight + 4;
  }
  canvas.line({kLeft, top + 4}, {kLeft + kLength, top + 4}, "#555");
  for (const Axis::Tick& tick : axis.ticks()) {
    const double x = kLeft + kLength * tick.place;
    canvas.line({x, top + 4}, {x, top + 8}, "#555");
    canvas.text({x, top + 20}, tick.label, Canvas::Anchor::middle);
  }
  canvas.text({kLeft + kLength / 2, top + 40},
              quantity + (is_logarithmic ? ", on a logarithmic scale" : ""),
              Canvas::Anchor::middle);
  return canvas.svg(top + 52, "bars of " + quantity);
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
