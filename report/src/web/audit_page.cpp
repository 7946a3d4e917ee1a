#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/src/web/plot.hpp"
#include "report/src/writers/audit.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr auto kCaseAxis = "case, numbered as in the table";

Series level_line(std::string name, double y, double last_x) {
  return {std::move(name), Series::Style::dashed, -1, {{0.0, y}, {last_x, y}}};
}

/// Draws the plot without its empty series, and lists the marks. Nothing if there are none.
void add_figure(Page& page, Section section, Plot plot, std::string_view x_name,
                std::string_view y_name) {
  std::erase_if(plot.series, [](const Series& series) { return series.points.empty(); });
  for (const Series& series : plot.series) {
    if (series.style != Series::Style::dots) continue;
    for (const Point& point : series.points) {
      section.data.push_back({{"series", series.name},
                              {x_name, significant(point.x, 6)},
                              {y_name, significant(point.y, 6)},
                              {"low", significant(point.low, 6)},
                              {"high", significant(point.high, 6)}});
    }
  }
  if (section.data.empty()) return;
  section.svg = plot.svg();
  page.sections.push_back(std::move(section));
}

void add_bias_figure(Page& page, const std::vector<AuditedCase>& cases) {
  Series within{"within the band", Series::Style::dots, 0};
  Series beyond{"beyond it", Series::Style::dots, 1};
  Series upper{"what chance allows", Series::Style::dashed, -1};
  Series lower{"", Series::Style::dashed, -1};
  double number = 0;
  for (const AuditedCase& each : cases) {
    (std::abs(each.z) > each.z_limit ? beyond : within).points.push_back({++number, each.z});
    for (const double x : {number == 1 ? 0 : number - 0.5,
                           std::min(number + 0.5, static_cast<double>(cases.size()))}) {
      upper.points.push_back({x, each.z_limit});
      lower.points.push_back({x, -each.z_limit});
    }
  }
  add_figure(
      page,
      {"audit-bias", "Bias",
       "The error of each case's mean, in standard errors. The band is that of a normal or a t "
       "variable; counts are judged by the exact binomial test."},
      {kCaseAxis, Scale::linear, "standard errors", Scale::linear, {within, beyond, upper, lower}},
      "case", "z");
}

void add_spread_figure(Page& page, const std::vector<AuditedCase>& cases) {
  Series ratios{"measured", Series::Style::dots, 0};
  double number = 0;
  for (const AuditedCase& each : cases) {
    ++number;
    if (!each.variance_ratio) continue;
    const double ratio = *each.variance_ratio;
    const double reach = 2 * std::sqrt(2 / static_cast<double>(each.replicates - 1));
    ratios.points.push_back({number, ratio, ratio * std::max(0.0, 1 - reach), ratio * (1 + reach)});
  }
  // An invisible point keeps 0 on the axis, so that a small difference looks small.
  const Series origin{"", Series::Style::line, -1, {{0.0, 0.0}}};
  add_figure(page,
             {"audit-spread", "Spread",
              "The variance of each case's runs, over that of independent walks. Bars are two "
              "standard errors. An estimator that is no count may rightly lie anywhere."},
             {kCaseAxis,
              Scale::linear,
              "variance over the binomial one",
              Scale::linear,
              {ratios, level_line("independent walks", 1, number), origin}},
             "case", "variance_ratio");
}

void add_independence_figure(Page& page, const std::vector<AuditedCase>& cases) {
  constexpr std::size_t kMostPairs = 1000;
  Series pairs{"a run and the next", Series::Style::dots, 0};
  for (const AuditedCase& each : cases) {
    double mean = 0;
    for (const AuditedCase::Run& run : each.runs)
      mean += run.error / static_cast<double>(each.runs.size());
    // Rounding keeps runs that tie from seeming to scatter.
    const auto centred = [&](std::size_t i) {
      return std::round(1e4 * (each.runs[i].error - mean)) / 1e4;
    };
    for (std::size_t i = 1; i < each.runs.size() && pairs.points.size() < kMostPairs; ++i)
      pairs.points.push_back({centred(i - 1), centred(i)});
  }
  const Series frame{"", Series::Style::dashed, -1, {{-3.0, -3.0}, {3.0, 3.0}}};
  add_figure(page,
             {"audit-independence", "Independence",
              "Each run against the one with the next seed, in standard errors from their case's "
              "mean. Independent runs make a round cloud; runs that overlap or repeat follow the "
              "dashed diagonal."},
             {"a run", Scale::linear, "the run with the next seed", Scale::linear, {pairs, frame}},
             "run", "next_run");
}

void add_runs_figure(Page& page, const AuditedCase& shown) {
  const bool has_intervals = shown.missed.has_value();
  Series holding{has_intervals ? "holds the exact value" : "a run", Series::Style::dots, 0};
  Series missing{"misses it", Series::Style::dots, 1};
  double number = 0;
  for (const AuditedCase::Run& run : shown.runs) {
    const Interval ends = run.interval.value_or(Interval{run.error, run.error});
    (run.interval && !ends.contains(0) ? missing : holding)
        .points.push_back({++number, run.error, ends.low, ends.high});
  }
  add_figure(page,
             {"audit-runs", has_intervals ? "Coverage" : "Runs",
              fmt::format("{} of the {}, in the order of their seeds{}.",
                          shown.runs.size() < shown.replicates ? "The first runs" : "The runs",
                          to_string(shown.problem),
                          has_intervals ? ", each with the simulator's own interval" : "")},
             {"run",
              Scale::linear,
              "standard errors of one run",
              Scale::linear,
              {holding, missing, level_line("exact value", 0, number)}},
             "run", "error");
}

}  // namespace

Page audit_page(const std::vector<AuditedCase>& shown, const Table<AuditedCase>& columns,
                const AuditVerdict& verdict, const AuditOptions& options, const std::string& text) {
  const std::size_t first_line = text.find('\n');
  Page page{text.substr(0, first_line), audit_limits(verdict), verdict.outcome,
            text.substr(first_line + 1)};
  page.limits.push_back(fmt::format(
      "A correct simulator fails such an audit with a chance of at most {}.", options.alpha));
  if (shown.empty() ||
      (shown.size() == 1 && shown.front().p_value == 0 && shown.front().runs.empty())) {
    if (!shown.empty())
      page.limits = {
          "It needs no statistics where a reply is one that no simulator could rightly give."};
    return page;
  }
  if (shown.size() < verdict.cases)
    page.limits.push_back(
        fmt::format("This page shows {} of {}.", shown.size(), counted(verdict.cases, "case")));
  add_bias_figure(page, shown);
  add_spread_figure(page, shown);
  add_independence_figure(page, shown);
  const auto failed = std::find_if(shown.begin(), shown.end(), [&](const AuditedCase& each) {
    return verdict.first_failure && each.problem == verdict.first_failure->problem;
  });
  add_runs_figure(page, failed != shown.end() ? *failed : shown.front());

  Section table{"cases", "Cases", "z is the error of the mean in standard errors."};
  for (const AuditedCase& each : shown)
    table.data.push_back(
        joined({{"case", table.data.size() + 1}}, fields_of(columns, kPage, each)));
  page.sections.push_back(std::move(table));
  return page;
}

}  // namespace knightwalk::report_detail
