#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"
#include "report/src/writers/convergence.hpp"

namespace knightwalk::report_detail {
namespace {

/// The method, and whichever parts of the problem differ among the results.
std::string series_name(const std::vector<Convergence>& all, const Convergence& found) {
  const Varying varying(all);
  std::string name(found.method_name);
  if (varying.pieces) name += ", " + piece_of(found.problem.model).substr(0, 30);
  if (varying.models) name += ", " + short_name(found.problem.model);
  if (varying.starts) name += " from " + start_of(found.problem);
  if (varying.steps)
    name += ", " + in_words(found.problem.horizon(), found.problem.model.has_rates());
  return name;
}

/// With an error bar of two standard errors either way.
Point measured_point(double x, const Measured<double>& measured, double most) {
  const double half_width = 2 * measured.standard_error.value_or(0);
  return {x, measured.value, std::max(measured.value - half_width, measured.value / 10),
          std::min(measured.value + half_width, most)};
}

void list_series(const std::vector<Series>& all, std::string_view x_name, std::string_view y_name,
                 Section& section) {
  std::string name;
  for (const Series& series : all) {
    if (series.colour >= 0) name = series.name;
    list_points(section, series.colour >= 0 ? name : name + " (theory)", series.points, x_name,
                y_name);
  }
}

/// A series for each result, with the point that `point_of` makes of each budget.
std::vector<Series> marks_of(const std::vector<Convergence>& all,
                             const std::function<Point(const BudgetResult&)>& point_of) {
  std::vector<Series> marks;
  for (const Convergence& found : all) {
    const auto colour = static_cast<int>(marks.size());
    Series& series =
        marks.emplace_back(Series{series_name(all, found), Series::Style::marks, colour});
    for (const BudgetResult& budget : found.budgets) series.points.push_back(point_of(budget));
  }
  return marks;
}

Point error_point(double x, const BudgetResult& budget) {
  Point point = measured_point(x, budget.relative_rmse, HUGE_VAL);
  point.hollow = !budget.unfit.empty();
  return point;
}

Section error_figure(const std::vector<Convergence>& all) {
  Section section{
      "error-by-walks", "Error against budget",
      fmt::format("Bars are two standard errors. Hollow marks are left out of the fit. Theory is "
                  "the root of "
                  "{}; for splitting and mesh, it is an upper bound on the filled marks. "
                  "For the methods that reduce variance, it is that of plain walks.",
                  all.front().problem.quantity().is_total()
                      ? "one walk's relative variance over the walks"
                      : "(1 - p) / (p x walks)")};
  std::vector<Series> marks = marks_of(all, [](const BudgetResult& budget) {
    return error_point(static_cast<double>(budget.walks), budget);
  });
  Plot plot{"walks", Scale::logarithmic, "relative RMSE", Scale::logarithmic};
  for (const Series& series : marks) {
    Series theory{&series == &marks.back() ? "theory" : "", Series::Style::dashed, -1};
    for (const BudgetResult& budget : all[series.colour].budgets)
      theory.points.push_back({static_cast<double>(budget.walks), budget.theory});
    if (theory.points.size() == 1) {
      const Point only = theory.points.front();
      theory.points = {{only.x / 4.0, only.y * 2.0}, {only.x * 4.0, only.y / 2.0}};
    }
    plot.series.insert(plot.series.end(), {series, theory});
  }
  list_series(plot.series, "walks", "relative_rmse", section);
  section.svg = plot.svg();
  return section;
}

Series line_across(const Plot& plot, std::string name, double level) {
  Probability first = 1e18;
  Probability last = 1.0;
  for (const Series& series : plot.series) {
    first = std::min(first, series.points.front().x);
    last = std::max(last, series.points.back().x);
  }
  const double pad = first == last ? 4 : 1;
  return level_line(std::move(name), level, first / pad, last * pad);
}

Section reduction_figure(const std::vector<Convergence>& all) {
  Section section{"variance-reduction", "Variance reduction at equal walks",
                  "Above the dashed line a method does better than plain walks. Bars are two "
                  "standard errors. Budgets at which it cannot be measured are not drawn."};
  Plot plot{
      "walks", Scale::logarithmic, "variance reduction", Scale::logarithmic,
      marks_of(all, [](const BudgetResult& budget) {
        const auto ratio = reduction_at_equal_walks(budget).value_or(Measured<Probability>{1.0});
        const double reach = 2 * (ratio.standard_error.value_or(0.0) / ratio.value).to_double();
        return Point{static_cast<double>(budget.walks), ratio.value, ratio.value / (1 + reach),
                     ratio.value * (1 + reach), !reduction_at_equal_walks(budget)};
      })};
  for (Series& series : plot.series)
    std::erase_if(series.points, [](const Point& point) { return point.hollow; });
  std::erase_if(plot.series, [](const Series& series) { return series.points.empty(); });
  if (plot.series.empty()) return section;
  list_series(plot.series, "walks", "variance_reduction", section);
  plot.series.push_back(line_across(plot, "plain walks", 1));
  section.svg = plot.svg();
  return section;
}

Section speed_figure(const std::vector<Convergence>& all) {
  const auto point = [](const BudgetResult& budget) { return error_point(budget.seconds, budget); };
  const Plot plot{"CPU seconds for one replicate", Scale::logarithmic, "relative RMSE",
                  Scale::logarithmic, marks_of(all, point)};
  Section section{"error-by-time", "Error against time",
                  "A mark for each budget. It differs from run to run."};
  section.svg = plot.svg();
  list_series(plot.series, "seconds", "relative_rmse", section);
  return section;
}

Section coverage_figure(const std::vector<Convergence>& all, const ConvergeOptions& options) {
  Section section{"measured-coverage", "Measured coverage",
                  fmt::format("Of the {} interval, or of Student's t or the simulator's own. Bars "
                              "are two standard errors. A mark is hollow where the method vouches "
                              "for fewer than half of its intervals.",
                              all.front().problem.quantity().is_total()
                                  ? "Bernstein"
                                  : name_in(kIntervalMethods, options.interval))};
  Plot plot{"walks", Scale::logarithmic, "intervals that cover", Scale::percent,
            marks_of(all, [](const BudgetResult& budget) {
              Point point = measured_point(static_cast<double>(budget.walks), budget.coverage, 1);
              point.hollow = budget.vouched < 0.5;
              return point;
            })};
  std::erase_if(plot.series, [&](const Series& series) {
    return !all[series.colour].budgets.back().has_intervals;
  });
  list_series(plot.series, "walks", "coverage", section);
  plot.series.push_back(line_across(plot, "promised", options.confidence));
  section.svg = plot.svg();
  return section;
}

/// The intervals differ where few walks survive, or few are lost, so that is the range drawn.
/// `finding` becomes what the figure shows, so that the page never says two things.
std::optional<Section> intervals_figure(const Convergence& found, double confidence,
                                        const FigureSources& sources, std::string& finding) {
  constexpr int kPoints = 400;
  const double rarer = std::min(found.exact.to_double(), 1 - found.exact.to_double());
  if (!sources.coverage || rarer < 1e-15) return std::nullopt;
  Section section{"exact-coverage", "Exact coverage of each interval",
                  fmt::format("Summed from the binomial distribution for the {}, from where half a "
                              "walk is expected to {} to where 200 are. An interval keeps its "
                              "promise only on or above the dashed line. The scales differ.",
                              case_in_message(found.problem),
                              found.exact < 0.5 ? wording_for(found.problem).verb
                                                : wording_for(found.problem).opposite)};
  std::vector<Plot> panels;
  std::vector<std::string> grades;
  for (const auto& interval : kIntervalMethods) {
    Series line{std::string(interval.name), Series::Style::line, 0};
    double worst = 1;
    for (int i = 0; i <= kPoints; ++i) {
      const double walks = std::ceil(0.5 / rarer * std::pow(400, 1.0 * i / kPoints));
      const double coverage = sources.coverage(static_cast<std::uint64_t>(walks), found.exact,
                                               confidence, interval.value);
      line.points.push_back({walks, coverage});
      worst = std::min(worst, coverage);
    }
    list_series({line}, "walks", "coverage", section);
    const CoverageGrade grade = coverage_grade(worst, confidence);
    line.name += fmt::format(" {}: {:.3g}% at worst", name_in(kCoverageGrades, grade), 100 * worst);
    grades.push_back(fmt::format("{} {} ({:.3g}%)", interval.name, name_in(kCoverageGrades, grade),
                                 100 * worst));
    line.colour = grade == CoverageGrade::holds ? 0 : 1;
    Plot& panel = panels.emplace_back(
        Plot{"walks", Scale::logarithmic, "exact coverage", Scale::percent, {line}});
    panel.series.push_back(line_across(panel, "promised", confidence));
    // An invisible point at 100% gives every panel labels of one width, which aligns them.
    panel.series.push_back({"", Series::Style::line, -1, {{line.points.front().x, 1.0}}});
  }
  section.svg = stacked_svg(panels);
  finding = fmt::format("Exact coverage of the {} intervals, at its worst from {} to {} walks: {}.",
                        percent_text(confidence), count_text(std::ceil(0.5 / rarer), 2),
                        count_text(200 / rarer, 2), fmt::join(grades, ", "));
  return section;
}

Section budget_table(const std::vector<Convergence>& all) {
  const Quantity& quantity = all.front().problem.quantity();
  Section section{"cases", "Budgets",
                  fmt::format("Bias, RMSE and width are shares of {}; +- is one standard error.{}",
                              unit_text(quantity),
                              quantity.is_total() ? "" : " The last columns are exact coverages.")};
  const bool any_weighted = std::ranges::any_of(all, [](const Convergence& found) {
    return found.budgets.back().effective_sample_size.has_value();
  });
  for (const Convergence& found : all) {
    for (const BudgetResult& budget : found.budgets) {
      section.data.push_back(joined({{"series", series_name(all, found)}},
                                    budget_fields(found, budget, any_weighted)));
    }
  }
  return section;
}

/// Makes the page speak of all methods, and puts their table first.
void add_comparison(Page& page, const std::vector<Convergence>& shown,
                    const Comparison& comparison) {
  page.headline = comparison.headline;
  page.limits.front() =
      fmt::format("That is for the {}, whose exact value is {}.",
                  case_in_message(shown.front().problem), to_string(shown.front().exact, 6));
  page.sections.push_back(
      {"methods", "The methods compared",
       fmt::format("{} Bias is a share of {}; +- is one standard error.", comparison.caption,
                   unit_text(shown.front().problem.quantity())),
       comparison.rows});
  if (Section figure = reduction_figure(shown); !figure.svg.empty())
    page.sections.push_back(std::move(figure));
}

}  // namespace

Page convergence_page(const std::vector<Convergence>& shown, std::uint64_t all,
                      const ConvergeOptions& options, bool is_timed, const FigureSources& sources) {
  const Convergence& first = shown.front();
  const auto replicates = static_cast<double>(options.replicates);
  Page page{
      slope_sentence(first),
      {fmt::format("That is by {}, for the {}, whose exact value is {}.", first.method_name,
                   case_in_message(first.problem), to_string(first.exact, 6)),
       fmt::format("With {} at each budget, it would see an RMSE that is off by {:.2g}%, a bias of "
                   "{:.2g}% of the RMSE, or a coverage that is off by {:.2g} points: three "
                   "standard errors each. Smaller faults may hide.",
                   counted(options.replicates, "replicate"), 300 / std::sqrt(2 * replicates),
                   300 / std::sqrt(replicates),
                   300 * std::sqrt(options.confidence * (1 - options.confidence) / replicates))}};
  if (shown.size() < all)
    page.limits.push_back(
        fmt::format("This page shows the first {} of {}.", shown.size(), counted(all, "result")));
  const auto counts = std::ranges::find_if(shown, [](const Convergence& found) {
    return !found.budgets.front().exact_coverages.empty();
  });
  std::optional<Section> intervals;
  if (counts != shown.end()) {
    intervals =
        intervals_figure(*counts, options.confidence, sources,
                         page.limits.emplace_back(coverage_sentence(*counts, options.confidence)));
  }
  if (const Comparison comparison(shown); !comparison.headline.empty()) {
    add_comparison(page, shown, comparison);
  } else if (!first.slope && counts == shown.begin()) {
    // Without a slope, the coverage of the intervals is the main finding.
    std::swap(page.headline, page.limits.back());
  }
  for (const Convergence& found : shown) {
    for (const std::string& failure : {failure_sentence(found, options), cut_off_sentence(found)}) {
      if (failure.empty()) continue;
      page.limits.push_back(series_name(shown, found) == found.method_name
                                ? failure
                                : series_name(shown, found) + ": " + failure);
    }
    const std::string slope = slope_sentence(found);
    page.details +=
        fmt::format("{}: {}{}\n", series_name(shown, found),
                    slope == page.headline ? "" : slope + " ", precision_sentence(found, options));
  }

  page.sections.push_back(error_figure(shown));
  page.add(intervals);
  if (std::ranges::any_of(
          shown, [](const Convergence& found) { return found.budgets.back().has_intervals; }))
    page.sections.push_back(coverage_figure(shown, options));
  if (is_timed && shown.size() > 1) page.sections.push_back(speed_figure(shown));
  page.sections.push_back(budget_table(shown));
  return page;
}

}  // namespace knightwalk::report_detail
