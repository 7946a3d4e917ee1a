#include "web/converge_page.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "converge_text.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/report/rounding.hpp"
#include "knightwalk/validate/coverage.hpp"
#include "web/plot.hpp"

namespace knightwalk {
namespace {

/// By what tells it from the others.
std::string series_name(const std::vector<Convergence>& all, const Convergence& found) {
  const auto varies = [&](auto Problem::*part) {
    return std::any_of(all.begin(), all.end(), [&](const Convergence& other) {
      return other.problem.*part != found.problem.*part;
    });
  };
  std::string name(name_in(kSimMethods, found.method));
  if (varies(&Problem::board)) name += ", " + to_string(found.problem.board);
  if (varies(&Problem::start)) name += " from " + to_string(found.problem.start);
  if (varies(&Problem::steps)) name += ", " + counted(found.problem.steps, "step");
  return name;
}

/// With a bar of two standard errors either way.
Point measured_point(double x, const Measured<double>& measured, double most) {
  const double reach = 2 * measured.error.value_or(0);
  return {x, measured.value, std::max(measured.value - reach, measured.value / 10),
          std::min(measured.value + reach, most)};
}

/// Draws the plot, and lists its points.
Section plotted(Section section, const Plot& plot, std::string_view x_name,
                std::string_view y_name) {
  std::string name;
  for (const Series& series : plot.series) {
    name = series.name.empty() ? name + " (theory)" : series.name;
    for (const Point& point : series.points) {
      section.data.push_back({text_field("series", name), probability_field(x_name, point.x),
                              probability_field(y_name, point.y, 6),
                              probability_field("low", point.low, 6),
                              probability_field("high", point.high, 6)});
    }
  }
  section.svg = plot.svg();
  return section;
}

Section error_figure(const std::vector<Convergence>& all) {
  Plot plot{"walks", Scale::logarithmic, "relative RMSE", Scale::logarithmic};
  for (const Convergence& found : all) {
    Series marks{series_name(all, found), Series::Style::marks,
                 static_cast<int>(&found - all.data())};
    Series theory{&found == &all.back() ? "theory" : "", Series::Style::dashed, -1};
    for (const BudgetResult& budget : found.budgets) {
      marks.points.push_back(
          measured_point(static_cast<double>(budget.walks), budget.rmse, HUGE_VAL));
      marks.points.back().hollow = !budget.unfit.empty();
      theory.points.push_back({static_cast<double>(budget.walks), budget.theory});
    }
    plot.series.insert(plot.series.end(), {marks, theory});
  }
  return plotted(
      {Topic::error, "Error against budget",
       "Bars are two standard errors. Hollow marks are left out of the fit. Theory is the root of "
       "(1 - p) / (p x walks); for splitting, it is an upper bound."},
      plot, "walks", "relative_rmse");
}

Section speed_figure(const std::vector<Convergence>& all) {
  Plot plot{"seconds for one replicate", Scale::logarithmic, "relative RMSE", Scale::logarithmic};
  for (const Convergence& found : all) {
    Series marks{series_name(all, found), Series::Style::marks,
                 static_cast<int>(&found - all.data())};
    for (const BudgetResult& budget : found.budgets) {
      marks.points.push_back(measured_point(budget.seconds, budget.rmse, HUGE_VAL));
      marks.points.back().hollow = !budget.unfit.empty();
    }
    plot.series.push_back(marks);
  }
  return plotted({Topic::speed, "Error against time",
                  "A mark for each budget. Only this figure differs from run to run."},
                 plot, "seconds", "relative_rmse");
}

Series promise_line(const Plot& plot, double confidence) {
  Series line{"promised", Series::Style::dashed, -1, {{1e18, confidence}, {1.0, confidence}}};
  for (const Series& series : plot.series) {
    line.points[0].x = std::min(line.points[0].x, series.points.front().x);
    line.points[1].x = std::max(line.points[1].x, series.points.back().x);
  }
  return line;
}

Section coverage_figure(const std::vector<Convergence>& all, const ConvergeOptions& options) {
  Plot plot{"walks", Scale::logarithmic, "intervals that cover", Scale::percent};
  for (const Convergence& found : all) {
    Series marks{series_name(all, found), Series::Style::marks,
                 static_cast<int>(&found - all.data())};
    for (const BudgetResult& budget : found.budgets) {
      marks.points.push_back(measured_point(static_cast<double>(budget.walks), budget.coverage, 1));
    }
    plot.series.push_back(marks);
  }
  plot.series.push_back(promise_line(plot, options.confidence));
  return plotted(
      {Topic::coverage, "Measured coverage",
       fmt::format(
           "Of the {} interval, or Student's t for splitting. Bars are two standard errors.",
           name_in(kIntervalMethods, options.interval))},
      plot, "walks", "coverage");
}

/// The intervals differ where few walks survive, or few are lost, so that is the range drawn.
std::optional<Section> intervals_figure(const Convergence& found, double confidence) {
  constexpr int kPoints = 150;
  const double rarer = std::min(found.exact.to_double(), 1 - found.exact.to_double());
  if (rarer < 1e-15) return std::nullopt;
  Plot plot{"walks", Scale::logarithmic, "exact coverage", Scale::percent};
  for (const auto& interval : kIntervalMethods) {
    // The first two looks differ most, so they go to the safest interval and the worst.
    const int look = interval.value == IntervalMethod::wald
                         ? 1
                         : static_cast<int>(plot.series.size() + (plot.series.empty() ? 0 : 1));
    Series line{std::string(interval.name), Series::Style::dashed, look};
    for (int i = 0; i <= kPoints; ++i) {
      const double walks = std::ceil(0.5 / rarer * std::pow(400, 1.0 * i / kPoints));
      line.points.push_back({walks, exact_coverage(static_cast<std::uint64_t>(walks), found.exact,
                                                   confidence, interval.value)});
    }
    plot.series.push_back(line);
  }
  plot.series.push_back(promise_line(plot, confidence));
  return plotted(
      {Topic::intervals, "Exact coverage of each interval",
       fmt::format(
           "Summed from the binomial distribution for the {}, from where half a walk is expected "
           "to {} "
           "to where 200 are. An interval keeps its promise only on or above the black line.",
           to_string(found.problem), found.exact < 0.5 ? "survive" : "be lost")},
      plot, "walks", "coverage");
}

Section budget_table(const std::vector<Convergence>& all) {
  Section section{Topic::results, "Budgets",
                  "Bias, RMSE and width are shares of the exact value; +- is one standard error. "
                  "The last columns are exact coverages."};
  for (const Convergence& found : all) {
    for (const BudgetResult& budget : found.budgets) {
      Fields& row =
          section.data.emplace_back(Fields{text_field("series", series_name(all, found))});
      for (const std::string& cell : BudgetCells::of(budget))
        row.push_back(text_field(BudgetCells::kHeadings[row.size() - 1], cell));
      for (std::size_t i = 0; i < kIntervalMethods.size(); ++i) {
        row.push_back(text_field(kIntervalMethods[i].name,
                                 budget.exact_coverages.empty()
                                     ? ""
                                     : fmt::format("{:.4f}", budget.exact_coverages[i])));
      }
    }
  }
  return section;
}

}  // namespace

Page converge_page(const std::vector<Convergence>& shown, std::uint64_t all,
                   const ConvergeOptions& options, bool is_timed) {
  const Convergence& first = shown.front();
  const auto replicates = static_cast<double>(options.replicates);
  Page page{
      "convergence",
      slope_sentence(first),
      {fmt::format("That is by {}, for the {}, whose exact value is {}.",
                   name_in(kSimMethods, first.method), to_string(first.problem),
                   to_string(first.exact, 6)),
       fmt::format("With {} at each budget, it would see an RMSE that is off by {:.2g}%, a bias of "
                   "{:.2g}% of the "
                   "RMSE, or a coverage that is off by {:.2g} points: three standard errors each. "
                   "Smaller faults may hide.",
                   counted(options.replicates, "replicate"), 300 / std::sqrt(2 * replicates),
                   300 / std::sqrt(replicates),
                   300 * std::sqrt(options.confidence * (1 - options.confidence) / replicates))}};
  if (shown.size() < all)
    page.reach.push_back(
        fmt::format("This page shows the first {} of {}.", shown.size(), counted(all, "result")));
  const auto counts = std::find_if(shown.begin(), shown.end(), [](const Convergence& found) {
    return found.method != SimMethod::splitting;
  });
  if (counts != shown.end()) page.reach.push_back(coverage_sentence(*counts, options.confidence));
  // Without a slope, what the run has to say is about the intervals.
  if (!first.slope && counts == shown.begin()) std::swap(page.headline, page.reach.back());
  for (const Convergence& found : shown) {
    page.details += fmt::format("{}: {} {}\n", series_name(shown, found), slope_sentence(found),
                                precision_sentence(found, options));
  }

  page.sections.push_back(error_figure(shown));
  if (counts != shown.end()) {
    if (const auto figure = intervals_figure(*counts, options.confidence))
      page.sections.push_back(*figure);
  }
  page.sections.push_back(coverage_figure(shown, options));
  if (is_timed && shown.size() > 1) page.sections.push_back(speed_figure(shown));
  page.sections.push_back(budget_table(shown));
  return page;
}

}  // namespace knightwalk
