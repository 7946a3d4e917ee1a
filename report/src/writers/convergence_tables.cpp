// The columns of a convergence experiment, and its methods side by side.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "report/src/rounding.hpp"
#include "report/src/writers/convergence.hpp"

namespace knightwalk::report_detail {
namespace {

/// "0.241 +- 0.012": to the second digit of the standard error.
std::string measured_text(const Measured<double>& measured) {
  const double error = measured.standard_error.value_or(0);
  if (!(error > 0) || !std::isfinite(error + measured.value))
    return fmt::format("{:.3g}", measured.value);
  const auto place = static_cast<int>(std::floor(std::log10(error)));
  const auto size =
      static_cast<int>(std::floor(std::log10(std::max(error, std::abs(measured.value)))));
  const int digits = std::min(size - place + 1, 4);
  if (size >= -3 && size < 4) {
    return fmt::format("{0:.{2}f} +- {1:.{2}f}", measured.value,
                       std::max(error, std::pow(10.0, size - digits)), std::max(0, digits - size));
  }
  const double unit = std::pow(10.0, size);
  return fmt::format("({0:.{2}f} +- {1:.{2}f})e{3}", measured.value / unit,
                     std::max(error / unit, std::pow(10.0, -digits)), digits, size);
}

std::string measured_text(const Measured<Probability>& measured) {
  if (!measured.standard_error || !measured.value.fits_double() ||
      !measured.standard_error->fits_double())
    return to_string(measured.value, 3);
  return measured_text(
      Measured<double>{measured.value.to_double(), measured.standard_error->to_double()});
}

/// Turns a share of the unit, which may be negative, into an absolute value.
Value absolute(std::optional<Probability> share, Probability unit) {
  if (!share) return {};
  return significant(*share * (unit.is_zero() ? 1.0 : unit), 5);
}

/// To five digits, since later ones depend on the system's log and may differ between machines.
Value statistic(std::optional<double> value) { return real(value, 5); }

using Ratio = std::optional<Measured<Probability>>;
Value ratio_of(const Ratio& ratio) { return ratio ? significant(ratio->value, 5) : Value(); }
Value error_of(const Ratio& ratio) {
  return ratio ? significant(ratio->standard_error.value_or(0.0), 5) : Value();
}

/// Against the plain walks that take the CPU time of a replicate. Nothing if it was not timed, or
/// cannot be trusted.
Ratio reduction_at_equal_time(const BudgetResult& budget) {
  const auto ratio = reduction_at_equal_walks(budget);
  const std::optional<Measured<double>>& plain = budget.plain_walks_in_equal_time;
  if (!ratio || !plain) return std::nullopt;
  const Probability value = ratio->value * static_cast<double>(budget.walks) / plain->value;
  return {
      {value, value * std::hypot((ratio->standard_error.value_or(0.0) / ratio->value).to_double(),
                                 plain->standard_error.value_or(0) / plain->value)}};
}

const BudgetResult* budget_at(const Convergence& found, std::uint64_t walks) {
  const auto budget = std::ranges::find(found.budgets, walks, &BudgetResult::walks);
  return budget == found.budgets.end() ? nullptr : &*budget;
}

/// "a, b and c".
std::string all_of_them(const std::vector<std::string>& parts) {
  if (parts.size() == 1) return parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

Fields figures_of(const Convergence& found, const BudgetResult& budget) {
  constexpr Style kRead{kText | kHtml};
  constexpr Style kParsed{kHtmlCsv};
  Fields row{{"method", found.method_name},
             {"walks", walks_text(budget.walks), kRead},
             {"walks", budget.walks, kParsed}};
  const auto add = [&](std::array<std::string_view, 3> names, const auto& measured) {
    row.push_back({names[0], measured ? measured_text(*measured) : "-", kRead});
    row.push_back({names[1], measured ? significant(measured->value, 5) : Value(), kParsed});

    row.push_back(
        {names[2], measured ? significant(measured->standard_error, 5) : Value(), kParsed});
  };
  add({"at equal walks", "at_equal_walks", "at_equal_walks_error"},
      reduction_at_equal_walks(budget));
  if (budget.plain_walks_in_equal_time)
    add({"at equal time", "at_equal_time", "at_equal_time_error"}, reduction_at_equal_time(budget));
  const std::optional<Slope>& slope = found.slope;
  add({"slope", "slope", "slope_error"},
      slope ? std::optional(Measured<double>{slope->value, slope->standard_error}) : std::nullopt);
  row.push_back(
      {"theory", found.theory_slope ? fmt::format("{}", *found.theory_slope) : "-", kRead});
  row.push_back({"theory", statistic(found.theory_slope), kParsed});
  add({"bias", "relative_bias", "relative_bias_error"}, std::optional(budget.relative_bias));
  add({"coverage", "coverage", "coverage_error"},
      budget.has_intervals ? std::optional(budget.coverage) : std::nullopt);
  row.push_back({"vouched", fmt::format("{:.3g}", budget.vouched)});
  return row;
}

using Entry = std::pair<const Convergence*, const BudgetResult*>;

/// Each result with the largest budget that it shares with the others for its case, or else its own
/// largest.
std::vector<Entry> entries_of(std::span<const Convergence> results) {
  std::vector<Entry> entries;
  // The results of one start come together, a method at a time.
  while (!results.empty()) {
    const Case& first = results.front().problem;
    std::map<Horizon, std::vector<const Convergence*>> by_steps;
    for (; !results.empty() && is_same_start(results[0].problem, first);
         results = results.subspan(1))
      by_steps[results[0].problem.horizon()].push_back(results.data());
    for (const auto& step : by_steps) {
      const std::vector<const Convergence*>& rivals = step.second;
      std::optional<std::uint64_t> shared;
      for (const BudgetResult& budget : rivals.front()->budgets) {
        const auto has_it = [&](const Convergence* other) {
          return budget_at(*other, budget.walks) != nullptr;
        };
        if (std::ranges::all_of(rivals, has_it)) shared = budget.walks;
      }
      for (const Convergence* found : rivals)
        entries.emplace_back(found, shared ? budget_at(*found, *shared) : &found->budgets.back());
    }
  }
  return entries;
}

std::string headline_of(const std::vector<Entry>& entries) {
  std::multimap<Probability, std::string_view, std::greater<>> measured;
  std::vector<std::string> level;
  std::vector<std::string> unknown;
  for (const auto& [found, budget] : entries) {
    if (found->problem != entries.front().first->problem) break;
    const auto ratio = reduction_at_equal_walks(*budget);
    const std::string& name = found->method_name;
    if (!ratio) {
      unknown.push_back(name);
      continue;
    }
    // Three standard errors, on the scale of logarithms.
    const double reach = 3 * (ratio->standard_error.value_or(0.0) / ratio->value).to_double();
    if (std::abs(ratio->value.log10() * std::numbers::ln10) <= reach) {
      level.push_back(name);
    } else {
      measured.emplace(ratio->value, name);
    }
  }
  std::vector<std::string> better;
  std::vector<std::string> worse;
  for (const auto& [ratio, name] : measured) {
    const Probability factor = ratio > 1.0 ? ratio : 1.0 / ratio;
    const std::string times = count_text(factor, 2);
    (ratio > 1.0 ? better : worse).push_back(fmt::format("{} times by {}", times, name));
  }
  std::vector<std::string> findings;
  if (!better.empty()) findings.push_back("reduced " + all_of_them(better));
  if (!level.empty()) findings.push_back("not clearly changed by " + all_of_them(level));
  if (!worse.empty()) findings.push_back("raised " + all_of_them(worse));
  if (!unknown.empty()) findings.push_back("beyond measuring for " + all_of_them(unknown));
  return fmt::format("Against as many plain walks, the variance is {}.", fmt::join(findings, "; "));
}

}  // namespace

Fields budget_fields(const Convergence& found, const BudgetResult& budget, bool shows_weights) {
  const Probability unit = found.problem.quantity().is_total() ? found.scale : found.exact;
  constexpr Style kShort{kText | kHtml};
  constexpr Style kNumbers{kData | kHtmlCsv};
  constexpr Style kAdded{.formats = kNumbers.formats, .added = 2};
  const Style weights{shows_weights ? kShort.formats : 0};
  const auto if_intervals = [&](const Value& value, const Value& otherwise = {}) {
    return budget.has_intervals ? value : otherwise;
  };
  const auto& reduction = budget.variance_reduction;
  const auto trusted = reduction_at_equal_walks(budget);
  const std::optional<double> size = budget.effective_sample_size;
  Fields row{
      {"walks", budget.walks, kNumbers},
      {"walks", walks_text(budget.walks), kShort},
      {"bias", absolute(budget.relative_bias.value, unit), kNumbers},
      {"bias", measured_text(budget.relative_bias), kShort},
      {"bias_error", absolute(budget.relative_bias.standard_error, unit), kNumbers},
      {"rmse", absolute(budget.relative_rmse.value, unit), kNumbers},
      {"rmse", measured_text(budget.relative_rmse), kShort},
      {"rmse_error", absolute(budget.relative_rmse.standard_error, unit), kNumbers},
      {"theory", significant(budget.theory, 3), kShort},
      {"width", if_intervals(absolute(budget.relative_width.value, unit)), kNumbers},
      {"width", if_intervals(measured_text(budget.relative_width), "-"), kShort},
      {"width_error", if_intervals(absolute(budget.relative_width.standard_error, unit)), kNumbers},
      {"relative_bias", statistic(budget.relative_bias.value), kNumbers},
      {"relative_rmse", statistic(budget.relative_rmse.value), kNumbers},
      {"relative_rmse_error", statistic(budget.relative_rmse.standard_error), kNumbers},
      {"theory", significant(budget.theory, 5), kNumbers},
      {"coverage", if_intervals(statistic(budget.coverage.value)), kNumbers},
      {"coverage", if_intervals(measured_text(budget.coverage), "-"), kShort},
      {"coverage_error", if_intervals(statistic(budget.coverage.standard_error)), kNumbers},
      {"variance_reduction", ratio_of(reduction), kAdded},
      {"variance_reduction_error", error_of(reduction), kAdded},
      {"reduction", trusted ? significant(trusted->value, 3) : "-", kShort},
      {"effective_sample_size", statistic(size), kAdded},
      {"effective", size ? count_text(*size, 3) : "-", weights},
      {"vouched", statistic(budget.vouched), kAdded},
      {"vouched", real(budget.vouched, 3), weights},
      {"vouched_misses", statistic(budget.vouched_misses), kAdded},
      {"undecided",
       budget.undecided.is_zero() ? Value() : absolute(budget.undecided, unit),
       {kJson}},
      {"unfit", budget.unfit, kNumbers},
      {"fit", budget.unfit.empty() ? "yes" : "no", kShort}};
  constexpr std::array<std::string_view, kIntervalMethods.size()> kNames{
      "exact_clopper_pearson", "exact_wilson", "exact_agresti_coull", "exact_jeffreys",
      "exact_wald"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    const Value coverage =
        budget.exact_coverages.empty() ? Value() : fixed(budget.exact_coverages.at(i), 4);
    row.insert(row.end(),
               {{kNames[i], coverage, kNumbers}, {kIntervalMethods[i].name, coverage, {kHtml}}});
  }
  return row;
}

Fields convergence_fields(const Convergence& found, const ConvergeOptions& options) {
  const auto slope = [&](double Slope::*part) {
    return found.slope ? statistic(*found.slope.*part) : null();
  };
  std::string_view interval =
      found.counts_survivors ? name_in(kIntervalMethods, options.interval) : "student-t";
  // Of the estimators of a total, only plain walks have a theory and no population.
  if (found.problem.quantity().is_total() && found.has_theory && !found.walks_are_per_run)
    interval = "bernstein";
  if (!found.budgets.empty() && !found.budgets.back().has_intervals) interval = {};
  return {{"method", found.method_name},
          {"exact", found.exact, {kData}},
          {"log10", log10_of(found.problem, found.exact), kLog10},
          {"scale", can_cancel(found.problem.quantity()) ? found.scale : Value(), {kJson}},
          {"replicates", options.replicates, {kData}},
          {"interval", found.has_own_intervals ? "own" : interval, {kData}},
          {"confidence", real(options.confidence), {kData}},
          {"slope", slope(&Slope::value), {kData}},
          {"slope_low", slope(&Slope::low), {kData}},
          {"slope_high", slope(&Slope::high), {kData}},
          {"slope_confidence", found.slope ? real(found.slope->confidence) : Value(), {kData}},
          {"slope_error", slope(&Slope::standard_error), {.formats = kData, .added = 2}},
          {"theory_slope", statistic(found.theory_slope), {.formats = kData, .added = 2}},
          {"why_no_slope", message(found.why_no_slope), {kData}},
          {"error_per_walk", statistic(found.error_per_walk), {kData}},
          {"precision", real(options.precision), {kData}},
          {"walks_needed", significant(found.walks_needed, 3), {kData}}};
}

Fields timing_fields(const Convergence& found) {
  const BudgetResult& last = found.budgets.back();
  // The relative RMSE that one CPU second of replicates would average down to.
  const double error = last.relative_rmse.value * std::sqrt(last.seconds);
  return {{"method", found.method_name},
          {"walks", last.walks},
          {"seconds", statistic(last.seconds)},
          {"error_per_second", last.unfit.empty() ? statistic(error) : Value()},
          {"variance_reduction_at_equal_time", ratio_of(reduction_at_equal_time(last))},
          {"variance_reduction_at_equal_time_error", error_of(reduction_at_equal_time(last))}};
}

Varying::Varying(std::span<const Convergence> results) {
  for (const Convergence& found : results) {
    const Case& a = results.front().problem;
    const Case& b = found.problem;
    pieces |= a.model != b.model && piece_of(a.model) != piece_of(b.model);
    models |=
        a.model.extent() != b.model.extent() || a.model.fingerprint() != b.model.fingerprint();
    starts |= a.start != b.start;
    steps |= a.horizon() != b.horizon();
  }
}

Comparison::Comparison(std::span<const Convergence> results) {
  const std::vector<Entry> entries = entries_of(results);
  if (entries.size() > 1 && entries[0].first->problem == entries[1].first->problem)
    headline = headline_of(entries);
  const Varying varying(results);
  for (const auto& [found, budget] : entries) {
    const Case& problem = found->problem;
    rows.push_back(
        joined({{"moves", piece_of(problem.model), {varying.pieces ? kAll : 0}},
                {"board", short_name(problem.model), {varying.models ? kAll : 0}},
                {"start", start_of(problem), {varying.starts ? kAll : 0}},
                {problem.model.horizon_name(), steps_of(problem), {varying.steps ? kAll : 0}}},
               figures_of(*found, *budget)));
  }
  caption =
      "At equal walks: the variance of plain walks over a method's mean squared error, or a dash "
      "if that cannot be measured.";
  if (entries.front().second->plain_walks_in_equal_time)
    caption +=
        "\nAt equal time: the same against the method walkers, given as much CPU time. It differs "
        "from run to run, and its +- counts the noise of timing.";
  if (std::ranges::any_of(results, &Convergence::walks_are_per_run))
    caption +=
        "\nFor splitting and mesh, the walks are a population that every cell has in every run.";
}

}  // namespace knightwalk::report_detail
