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
  if (!measured.standard_error) return fmt::format("{:.3g}", measured.value);
  const double error = *measured.standard_error;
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

/// Turns a share of the exact value, which may be negative, into an absolute value.
Value absolute(std::optional<Probability> share, Probability exact) {
  if (!share) return {};
  const bool is_negative = share->mantissa() < 0;
  Value value = significant(
      (is_negative ? -share->to_double() : *share) * (exact.is_zero() ? 1.0 : exact), 5);
  return is_negative ? decimal('-' + value.text()) : value;
}

Table<BudgetRow> make_budget_columns() {
  using B = BudgetResult;
  const auto absolute_value = [](auto part) {
    return [=](auto& r) { return absolute((r.budget.*part).value, r.exact); };
  };
  const auto absolute_error = [](auto part) {
    return [=](auto& r) { return absolute((r.budget.*part).standard_error, r.exact); };
  };
  const auto both = [](auto part) {
    return [=](auto& r) { return measured_text(r.budget.*part); };
  };
  const auto plain = [](auto part) {
    return [=](auto& r) { return statistic((r.budget.*part).value); };
  };
  const auto plain_error = [](auto part) {
    return [=](auto& r) { return statistic((r.budget.*part).standard_error); };
  };
  const auto reduction = [](const BudgetRow& row, bool is_error) {
    const auto& ratio = row.budget.variance_reduction;
    return ratio ? significant(is_error ? ratio->standard_error.value_or(0.0) : ratio->value, 5)
                 : Value();
  };
  const auto fit_reduction = [](const BudgetRow& row) {
    const auto ratio = reduction_at_equal_walks(row.budget);
    return ratio ? significant(ratio->value, 3) : "-";
  };
  const auto size = [](const BudgetRow& row) {
    const std::optional<double> walks = row.budget.effective_sample_size;
    return walks ? count_text(*walks, 3) : "-";
  };
  constexpr Formats kShort = kText | kHtml;
  constexpr Formats kNumbers = kData | kHtmlCsv;
  constexpr Style kAdded{.formats = kNumbers, .added = 2};
  Table<BudgetRow> table{
      {"walks", {kNumbers}, [](auto& r) { return r.budget.walks; }},
      {"walks", {kShort}, [](auto& r) { return walks_text(r.budget.walks); }},
      {"bias", {kNumbers}, absolute_value(&B::relative_bias)},
      {"bias", {kShort}, both(&B::relative_bias)},
      {"bias_error", {kNumbers}, absolute_error(&B::relative_bias)},
      {"rmse", {kNumbers}, absolute_value(&B::relative_rmse)},
      {"rmse", {kShort}, both(&B::relative_rmse)},
      {"rmse_error", {kNumbers}, absolute_error(&B::relative_rmse)},
      {"theory", {kShort}, [](auto& r) { return significant(r.budget.theory, 3); }},
      {"width", {kNumbers}, absolute_value(&B::relative_width)},
      {"width", {kShort}, both(&B::relative_width)},
      {"width_error", {kNumbers}, absolute_error(&B::relative_width)},
      {"relative_bias", {kNumbers}, plain(&B::relative_bias)},
      {"relative_rmse", {kNumbers}, plain(&B::relative_rmse)},
      {"relative_rmse_error", {kNumbers}, plain_error(&B::relative_rmse)},
      {"theory", {kNumbers}, [](auto& r) { return significant(r.budget.theory, 5); }},
      {"coverage", {kNumbers}, plain(&B::coverage)},
      {"coverage", {kShort}, both(&B::coverage)},
      {"coverage_error", {kNumbers}, plain_error(&B::coverage)},
      {"variance_reduction", kAdded, [=](auto& r) { return reduction(r, false); }},
      {"variance_reduction_error", kAdded, [=](auto& r) { return reduction(r, true); }},
      {"reduction", {kShort}, fit_reduction},
      {"effective_sample_size", kAdded,
       [](auto& r) { return statistic(r.budget.effective_sample_size); }},
      {"effective", {kShort}, size},
      {"vouched", kAdded, [](auto& r) { return statistic(r.budget.vouched); }},
      {"vouched", {kShort}, [](auto& r) { return fmt::format("{:.3g}", r.budget.vouched); }},
      {"vouched_misses", kAdded, [](auto& r) { return statistic(r.budget.vouched_misses); }},
      {"unfit", {kNumbers}, [](auto& r) { return r.budget.unfit; }},
      {"fit", {kShort}, [](auto& r) { return r.budget.unfit.empty() ? "yes" : "no"; }}};
  for (Column<BudgetRow>& column : table) {
    if (!column.name.starts_with("width") && !column.name.starts_with("coverage")) continue;
    column.value = [of = column.value, none = column.style.formats == kNumbers ? "" : "-"](
                       const BudgetRow& row) { return row.budget.has_intervals ? of(row) : none; };
  }
  constexpr std::array<std::string_view, kIntervalMethods.size()> kNames{
      "exact_clopper_pearson", "exact_wilson", "exact_agresti_coull", "exact_jeffreys",
      "exact_wald"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    const auto coverage = [i](const BudgetRow& row) {
      const std::vector<double>& all = row.budget.exact_coverages;
      return all.empty() ? Value() : fixed(all.at(i), 4);
    };
    table.push_back({kNames[i], {kNumbers}, coverage});
    table.push_back({kIntervalMethods[i].name, {kHtml}, coverage});
  }
  return table;
}

const BudgetResult* budget_at(const Convergence& found, std::uint64_t walks) {
  const auto budget = std::find_if(found.budgets.begin(), found.budgets.end(),
                                   [&](const BudgetResult& each) { return each.walks == walks; });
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
    const bool has_error = measured && measured->standard_error;
    row.push_back(
        {names[2], has_error ? significant(*measured->standard_error, 5) : Value(), kParsed});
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

}  // namespace

const Table<BudgetRow>& budget_columns() {
  static const Table<BudgetRow> table = make_budget_columns();
  return table;
}

Fields short_budget_row(const BudgetRow& row, Formats formats, bool with_weights) {
  Fields fields = fields_of(budget_columns(), formats, row);
  std::erase_if(fields, [&](const Field& field) {
    return !with_weights && (field.style.formats & kHtmlCsv) == 0 &&
           (field.name == "effective" || field.name == "vouched");
  });
  return fields;
}

Table<Convergence> convergence_columns(const Grid& grid, const ConvergeOptions& options) {
  const auto always = [](const Value& value) { return [=](auto& /*r*/) { return value; }; };
  const auto slope = [](double Slope::*part) {
    return [=](const Convergence& row) { return row.slope ? statistic(*row.slope.*part) : null(); };
  };
  const auto interval = [asked = options.interval](const Convergence& row) -> std::string_view {
    if (row.has_own_intervals) return "own";
    if (!row.budgets.back().has_intervals) return {};
    return row.counts_survivors ? name_in(kIntervalMethods, asked) : "student-t";
  };
  return with_case<Convergence>(
      case_columns(grid),
      {{"method", {kData | kHtml}, [](auto& r) { return r.method_name; }},
       {"exact", {kData}, &Convergence::exact},
       {"log10", kLog10, [](auto& r) { return log10_of(r.exact); }},
       {"replicates", {kData}, always(options.replicates)},
       {"interval", {kData}, interval},
       {"confidence", {kData}, always(real(options.confidence))},
       {"slope", {kData}, slope(&Slope::value)},
       {"slope_low", {kData}, slope(&Slope::low)},
       {"slope_high", {kData}, slope(&Slope::high)},
       {"slope_confidence",
        {kData},
        [](auto& r) { return r.slope ? real(r.slope->confidence) : Value(); }},
       {"slope_error", {.formats = kData, .added = 2}, slope(&Slope::standard_error)},
       {"theory_slope",
        {.formats = kData, .added = 2},
        [](auto& r) { return statistic(r.theory_slope); }},
       {"why_no_slope", {kData}, [](auto& r) { return message(r.why_no_slope); }},
       {"error_per_walk", {kData}, [](auto& r) { return statistic(r.error_per_walk); }},
       {"precision", {kData}, always(real(options.precision))},
       {"walks_needed", {kData}, [](auto& r) {
          return r.walks_needed ? significant(*r.walks_needed, 3) : Value();
        }}});
}

std::optional<Measured<Probability>> reduction_at_equal_walks(const BudgetResult& budget) {
  return budget.shows_error ? budget.variance_reduction : std::nullopt;
}

std::optional<Measured<Probability>> reduction_at_equal_time(const BudgetResult& budget) {
  const auto ratio = reduction_at_equal_walks(budget);
  const std::optional<Measured<double>>& plain = budget.plain_walks_in_equal_time;
  if (!ratio || !plain) return std::nullopt;
  const Probability value = ratio->value * static_cast<double>(budget.walks) / plain->value;
  return {
      {value, value * std::hypot((ratio->standard_error.value_or(0.0) / ratio->value).to_double(),
                                 plain->standard_error.value_or(0) / plain->value)}};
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

Comparison::Comparison(std::span<const Convergence> results) : varying_(results) {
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
        if (std::all_of(rivals.begin(), rivals.end(), has_it)) shared = budget.walks;
      }
      for (const Convergence* found : rivals)
        entries_.push_back({found, shared ? budget_at(*found, *shared) : &found->budgets.back()});
    }
  }
}

bool Comparison::has_rivals() const {
  return entries_.size() > 1 && entries_[0].found->problem == entries_[1].found->problem;
}

std::string Comparison::headline() const {
  const Case& problem = entries_.front().found->problem;
  std::multimap<Probability, std::string_view, std::greater<>> measured;
  std::vector<std::string> level;
  std::vector<std::string> unknown;
  for (const Entry& entry : entries_) {
    if (entry.found->problem != problem) break;
    const auto ratio = reduction_at_equal_walks(*entry.budget);
    const std::string& name = entry.found->method_name;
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

std::vector<Fields> Comparison::rows(Formats formats) const {
  std::vector<Fields> rows;
  for (const Entry& entry : entries_) {
    const Case& problem = entry.found->problem;
    Fields& row = rows.emplace_back();
    if (varying_.pieces) row.push_back({"moves", piece_of(problem.model)});
    if (varying_.models) row.push_back({"board", short_name(problem.model)});
    if (varying_.starts) row.push_back({"start", to_string(problem.start)});
    if (varying_.steps) row.push_back({"steps", problem.steps()});
    row = shown_in(formats, joined(row, figures_of(*entry.found, *entry.budget)));
  }
  return rows;
}

std::string Comparison::caption() const {
  std::string text =
      "At equal walks: the variance of plain walks over a method's mean squared error, or a dash "
      "if that cannot be measured.";
  if (entries_.front().budget->plain_walks_in_equal_time)
    text +=
        "\nAt equal time: the same against the method walkers, given as much CPU time. It differs "
        "from run to run, and its +- counts the noise of timing.";
  if (std::any_of(entries_.begin(), entries_.end(),
                  [](const Entry& entry) { return entry.found->walks_are_per_run; }))
    text +=
        "\nFor splitting and mesh, the walks are a population that every cell has in every run.";
  return text;
}

}  // namespace knightwalk::report_detail
