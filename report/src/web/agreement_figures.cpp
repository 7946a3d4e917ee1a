#include "report/src/web/agreement_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/quantiles.hpp"
#include "report/src/web/plot.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr double kMostDeviations = 12;

std::uint64_t scrambled(std::uint64_t number) { return Fingerprint().add(number).add(0).value(); }

/// The normal deviate that has this two-sided p-value.
double deviations_of(double p_value) {
  if (p_value >= 1) return 0;
  return std::min(kMostDeviations, normal_deviate(std::max(p_value, 1e-40) / 2));
}

}  // namespace

ErrorFigure::ErrorFigure(const Cases& cases) : cases_(cases.count()) {
  const Steps& first = cases.grids().front().steps;
  for (const Grid& grid : cases.grids()) {
    if (grid.steps.size() > 1 || grid.steps != first) last_step_ = cases.outline().steps.last();
    if (last_step_ > 0) break;
  }
}

void ErrorFigure::add(const JudgedCase& judged) {
  constexpr std::uint64_t kSampled = 500;
  constexpr double kRanges = 50;
  const double place =
      last_step_ > 0 ? static_cast<double>(judged.problem.steps) : static_cast<double>(seen_);
  const auto range = static_cast<int>(
      place * kRanges /
      (last_step_ > 0 ? static_cast<double>(last_step_) : static_cast<double>(cases_)));
  const bool is_sampled = scrambled(seen_++) % cases_ < kSampled;
  if (judged.certainty != Certainty::uncertain && judged.outcome != Outcome::fail) return;
  for (const Evidence& evidence : judged.evidence) {
    if (evidence.is_missing()) continue;
    const Error error{place, evidence.p_value, judged.got > evidence.estimate, is_sampled};
    if (is_sampled) sampled_[evidence.method].push_back(error);
    Error& worst =
        worst_[evidence.method].try_emplace({range, error.is_above}, error).first->second;
    if (error.p_value < worst.p_value) worst = error;
  }
}

std::optional<Section> ErrorFigure::section(const ValidateOptions& options) const {
  if (worst_.empty()) return std::nullopt;
  const double band = deviations_of(options.alpha / static_cast<double>(cases_) /
                                    static_cast<double>(options.budgets.size()));
  Section section{
      "errors", "Errors in standard units",
      fmt::format(
          "The solver's answer minus the estimate, as the normal deviate of its p-value, for a "
          "sample of the cases and the worst ones. A case beyond {:.1f} is rejected, and larger "
          "errors are drawn at {}. A case in which no survivor is expected is drawn at 0.",
          band, kMostDeviations)};
  const std::string_view axis = last_step_ > 0 ? "steps" : "case";
  Plot plot{std::string(axis), Scale::linear, "error in standard units", Scale::linear};
  for (const auto& method : worst_) {
    std::vector<Error> errors =
        sampled_.contains(method.first) ? sampled_.at(method.first) : std::vector<Error>();
    for (const auto& range : method.second) {
      if (!range.second.is_sampled) errors.push_back(range.second);
    }
    Series series{estimator_of(method.first).name, Series::Style::dots,
                  static_cast<int>(plot.series.size())};
    for (const Error& error : errors) {
      const double units = (error.is_above ? 1 : -1) * deviations_of(error.p_value) + 0;
      series.points.push_back({error.place, units});
      section.data.push_back({{"method", series.name},
                              {axis, number(error.place)},
                              {"standard_units", literal(fmt::format("{:.3f}", units))}});
    }
    plot.series.push_back(series);
  }
  const double last = std::max(
      1.0, last_step_ > 0 ? static_cast<double>(last_step_) : static_cast<double>(cases_ - 1));
  plot.series.push_back(
      {"rejected beyond", Series::Style::dashed, -1, {{0.0, band}, {last, band}}});
  plot.series.push_back({"", Series::Style::dashed, -1, {{0.0, -band}, {last, -band}}});
  section.svg = plot.svg();
  return section;
}

void CalibrationFigure::add(const JudgedCase& judged) {
  constexpr std::size_t kMostStarts = 20'000;
  const std::uint64_t draw = scrambled(seen_++);
  const auto counted_walks =
      std::find_if(judged.evidence.begin(), judged.evidence.end(), [](const Evidence& one) {
        return !one.is_missing() && estimator_of(one.method).counts_survivors();
      });
  if (counted_walks == judged.evidence.end() || counts_.size() == kMostStarts) return;
  // The step is chosen without a look at the count. One that expects no survivor would show
  // nothing.
  const double chance = judged.got.to_double();
  if (!(std::min(chance, 1 - chance) * static_cast<double>(counted_walks->tally.walks) >= 1))
    return;
  const Problem& now = judged.problem;
  if (!start_ || !is_same_start(*start_, now)) {
    start_ = now;
    counts_.push_back({counted_walks->tally, chance, draw});
  }
  if (draw < counts_.back().draw) counts_.back() = {counted_walks->tally, chance, draw};
}

std::optional<Section> CalibrationFigure::section() const {
  if (counts_.size() < 10) return std::nullopt;
  std::vector<double> values;
  values.reserve(counts_.size());
  for (const Count& count : counts_) {
    const auto [walks, survivors] = count.tally;
    const double spread = static_cast<double>(scrambled(count.draw) >> 11U) * 0x1p-53;
    values.push_back((survivors > 0 ? binomial_mass(walks, 0, survivors - 1, count.chance) : 0) +
                     spread * binomial_mass(walks, survivors, survivors, count.chance));
  }
  std::sort(values.begin(), values.end());
  const auto size = static_cast<double>(values.size());
  // By the inequality of Dvoretzky, Kiefer and Wolfowitz.
  const double band = std::sqrt(std::log(2 / 0.05) / (2 * size));
  Section section{
      "calibration", "Calibration of the counted walks",
      fmt::format("Randomised p-values of {}, one step of each. If the solver is right they "
                  "are uniform, and the line stays inside the band in 19 runs of 20. The "
                  "verdict does not depend on it.",
                  counted(values.size(), "start"))};
  Series line{"measured", Series::Style::line, 0};
  for (int i = 0; i <= 200; ++i) {
    const double level = i / 200.0;
    const double share = static_cast<double>(std::upper_bound(values.begin(), values.end(), level) -
                                             values.begin()) /
                         size;
    line.points.push_back({level, i == 200 ? 0 : share - level});
    section.data.push_back(
        {{"p_value", number(level)}, {"share_at_or_below", significant(share, 6)}});
  }
  section.svg = Plot{"p-value",
                     Scale::percent,
                     "share below it, less the uniform's",
                     Scale::linear,
                     {line,
                      {"95% band", Series::Style::dashed, -1, {{0.0, band}, {1.0, band}}},
                      {"", Series::Style::dashed, -1, {{0.0, -band}, {1.0, -band}}}}}
                    .svg();
  return section;
}

}  // namespace knightwalk::report_detail
