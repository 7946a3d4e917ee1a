#include "report/src/web/survival_figure.hpp"

#include <cmath>

#include "report/src/web/exact_sample.hpp"

namespace knightwalk {
namespace {

constexpr std::size_t kMostPoints = 200;

std::vector<Point> exact_points(const Problem& problem, const std::vector<std::int64_t>& steps,
                                const Machine& machine) {
  std::vector<Point> points;
  for (const auto& curve :
       affordable_curves({problem.board, problem.moves, {problem.start}, Steps(steps)}, machine)) {
    for (std::size_t i = 0; i < curve.steps.size(); ++i) {
      points.push_back({static_cast<double>(curve.steps[i]), curve.values[i]});
    }
  }
  return points;
}

void add_rows(Section& section, const Problem& problem, std::string_view name,
              const std::vector<Point>& points) {
  for (const Point& point : points) {
    section.data.push_back(
        {text_field("board", to_string(problem.board)),
         text_field("start", to_string(problem.start)), text_field("series", name),
         count_field("steps", std::llround(point.x.to_double())),
         probability_field("value", point.y), probability_field("low", point.low),
         probability_field("high", point.high)});
  }
}

}  // namespace

bool is_drawn(std::size_t index, std::size_t count) {
  return index % (1 + count / kMostPoints) == 0 || index + 1 == count;
}

Section survival_figure(const std::vector<Trace>& traces, const std::string& caption,
                        const Machine& machine) {
  Section section{Topic::survival, "Survival", caption};
  Plot plot{"steps", Scale::linear, "chance of survival", Scale::logarithmic};
  std::vector<Series> lines;
  const bool is_one_problem = traces.front().problem == traces.back().problem;
  bool is_cut = false;
  for (const Trace& trace : traces) {
    const auto look = static_cast<int>(&trace - traces.data());
    add_rows(section, trace.problem, trace.name, trace.points);
    if (!trace.points.empty())
      plot.series.push_back({trace.name, Series::Style::marks, look, trace.points});
    if (is_one_problem && look > 0) continue;

    const std::vector<Point> exact =
        exact_points(trace.problem, spread_to(trace.problem.steps, kMostPoints), machine);
    is_cut |= exact.empty() || exact.back().x < static_cast<double>(trace.problem.steps);
    add_rows(section, trace.problem, "exact", exact);
    if (trace.points.empty()) {
      lines.push_back({trace.name, Series::Style::dashed, look, exact});
    } else {
      lines.push_back({look == 0 ? "exact" : "", Series::Style::line, -1, exact});
    }
  }
  // The thin line goes beneath the marks, which would otherwise be lost in it.
  plot.series.insert(plot.series.begin(), lines.begin(), lines.end());
  section.svg = plot.svg();
  if (is_cut) section.caption += " The exact curve stops where it would take too long to draw.";
  return section;
}

std::optional<Section> deviation_figure(const std::vector<Trace>& traces, const Machine& machine) {
  Section section{
      Topic::deviation, "Difference from the exact value",
      "Each estimate and its interval, as a share of the exact value. The steps of one start share "
      "their walks, so they stray together. Cases whose interval is wider than their value are "
      "left out."};
  Plot plot{"steps", Scale::linear, "estimate / exact - 1", Scale::linear};
  plot.series.push_back({"",
                         Series::Style::dashed,
                         -1,
                         {{0.0, 0.0}, {static_cast<double>(traces.front().problem.steps), 0.0}}});
  for (const Trace& trace : traces) {
    std::vector<std::int64_t> steps;
    for (const Point& point : trace.points) steps.push_back(std::llround(point.x.to_double()));
    if (steps.empty()) continue;
    Series series{trace.name, Series::Style::marks, static_cast<int>(&trace - traces.data())};
    auto point = trace.points.begin();
    for (const Point& exact : exact_points(trace.problem, steps, machine)) {
      const auto off = [&](Probability value) { return (value / exact.y).to_double() - 1; };
      if (!exact.y.is_zero() && off(point->high) - off(point->low) < 1) {
        series.points.push_back({point->x, off(point->y), off(point->low), off(point->high)});
      }
      ++point;
    }
    add_rows(section, trace.problem, trace.name, series.points);
    if (!series.points.empty()) plot.series.push_back(series);
  }
  if (section.data.empty()) return std::nullopt;
  section.svg = plot.svg();
  return section;
}

}  // namespace knightwalk
