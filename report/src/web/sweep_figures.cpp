#include "report/src/web/sweep_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "knightwalk/base/text.hpp"
#include "report/src/cases.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr std::array<std::string_view, 4> kConstantSections{"constant-1", "constant-2",
                                                            "constant-3", "constant-4"};

/// The cases that differ only in the constant of a figure.
struct SweptLine {
  std::string name;
  std::vector<std::pair<Case, Point>> points{};
};

/// Each point's x is the value of the constant with the index `along`.
std::vector<SweptLine> lines_along(std::size_t along, std::span<const std::size_t> varying,
                                   const std::vector<std::pair<Case, Point>>& points) {
  std::vector<SweptLine> lines;
  std::map<std::string, std::size_t> places;
  for (auto [problem, point] : points) {
    const std::span<const Constant> constants = problem.model.constants();
    std::string name;
    for (const std::size_t i : varying) {
      if (i != along)
        name +=
            fmt::format("{}{}={}", name.empty() ? "" : ", ", constants[i].name, constants[i].text);
    }
    const auto [place, is_new] = places.try_emplace(name, lines.size());
    if (is_new) lines.push_back({name});
    point.x = constants[along].value;
    lines[place->second].points.emplace_back(problem, point);
  }
  for (SweptLine& line : lines)
    std::ranges::sort(line.points, {}, [](const auto& entry) { return entry.second.x; });
  return lines;
}

Scale scale_for(const std::vector<Series>& all, Probability Point::*part) {
  ColourScale values;
  bool is_positive = true;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      values.add(point.*part);
      is_positive = is_positive && (point.*part > 0.0 || (part == &Point::y && point.y.is_zero()));
    }
  }
  return is_positive && values.most() >= values.least() * 30.0 ? Scale::logarithmic : Scale::real;
}

/// Nothing if the model is too large.
using ExactOf = std::function<std::optional<Probability>(const Case&)>;

std::vector<std::size_t> varying_constants(const std::vector<std::pair<Case, Point>>& points) {
  const std::span<const Constant> constants = points.front().first.model.constants();
  std::vector<std::size_t> varying;
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const auto differs = [&](const auto& entry) {
      return entry.first.model.constants()[i].text != constants[i].text;
    };
    if (std::ranges::any_of(points, differs)) varying.push_back(i);
  }
  return varying;
}

/// Solves each model when it is first asked about.
ExactOf solved_once(const FigureSources& sources) {
  return [&sources, solved = std::map<std::uint64_t, std::optional<Probability>>()](
             const Case& problem) mutable {
    const auto [known, is_new] = solved.try_emplace(problem.model.hash().value());
    if (!is_new) return known->second;
    for (const auto& curve : sources.exact_curves(batch_of(problem)))
      known->second = curve.values.front();
    return known->second;
  };
}

/// Returns how many of its cases are simulated only.
std::size_t add_line(Section& section, Plot& plot, const SweptLine& line, int colour,
                     const ExactOf& exact_of) {
  const std::string joint = line.name.empty() ? "" : line.name + ", ";
  Series solved{exact_of ? joint + "exact" : line.name, Series::Style::line, colour};
  Series found{exact_of ? joint + "simulated" : line.name,
               exact_of ? Series::Style::dots : Series::Style::marks, colour};
  Series alone{joint + "simulated only", Series::Style::marks, colour + 6};
  for (const auto& [problem, point] : line.points) {
    const std::optional<Probability> exact = exact_of ? exact_of(problem) : point.y;
    section.data.push_back({{"series", line.name},
                            {"constant", point.x},
                            {"value", point.y},
                            {"low", point.low},
                            {"high", point.high},
                            {"exact", exact}});
    if (exact && exact->is_finite()) solved.points.push_back({point.x, *exact});
    if (point.y.is_finite()) (exact ? found : alone).points.push_back(point);
  }
  if (!exact_of) solved.points.clear();
  for (const Series& series : {solved, found, alone}) {
    if (!series.points.empty()) plot.series.push_back(series);
  }
  return alone.points.size();
}

}  // namespace

void SweepFigures::add(const Case& problem, Point point) {
  if (problem.model.constants().empty()) return;
  if (points_.empty() || points_.back().first.model != problem.model)
    points_.emplace_back(problem, point);
  if (points_.back().first.start == problem.start) points_.back() = {problem, point};
}

void SweepFigures::add_to(Page& page, const FigureSources& sources, bool are_estimates) const {
  constexpr std::size_t kMostLines = 6;
  if (points_.empty()) return;
  const Case& first = points_.front().first;
  const std::span<const Constant> constants = first.model.constants();
  const std::vector<std::size_t> varying = varying_constants(points_);
  const ExactOf exact_of = are_estimates && sources.exact_curves ? solved_once(sources) : ExactOf();
  const Wording words = wording_for(first);
  for (std::size_t figure = 0; figure < std::min(varying.size(), kConstantSections.size());
       ++figure) {
    const std::string& name = constants[varying[figure]].name;
    Section section{kConstantSections.at(figure), fmt::format("{}, by {}", words.title, name),
                    fmt::format("From {}, {}.{}",
                                first.model.start_count() > 1 ? "the first start" : "the start",
                                after_text(first.horizon()),
                                are_estimates ? " Each estimate has its interval." : "")};
    Plot plot{name, Scale::real, Canvas::fitted(words.label, 270), Scale::real};
    const std::vector<SweptLine> lines = lines_along(varying[figure], varying, points_);
    const std::size_t shown = std::min(lines.size(), kMostLines);
    std::size_t alone = 0;
    for (std::size_t i = 0; i < shown; ++i)
      alone += add_line(section, plot, lines[shown > 1 ? i * (lines.size() - 1) / (shown - 1) : 0],
                        static_cast<int>(i), exact_of);
    if (plot.series.empty()) continue;
    if (shown < lines.size())
      section.caption += fmt::format(" It shows {} of the {} combinations of the other constants.",
                                     shown, lines.size());
    if (alone > 0)
      section.caption += fmt::format(" Too large to solve in seconds, and so simulated only: {}.",
                                     counted(alone, "case"));
    plot.x_scale = scale_for(plot.series, &Point::x);
    plot.y_scale = scale_for(plot.series, &Point::y);
    section.svg = plot.svg();
    page.sections.push_back(section);
  }
}

}  // namespace knightwalk::report_detail
