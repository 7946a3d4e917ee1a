#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/src/rounding.hpp"
#include "report/src/writers/comparison.hpp"
#include "report/src/writers/convergence.hpp"

namespace knightwalk::report_detail {
namespace {

/// Turns a share of the exact value, which may be negative, into an absolute value.
Value absolute(std::optional<Probability> share, Probability exact) {
  if (!share) return {};
  const bool is_negative = share->mantissa() < 0;
  Value value = significant(
      (is_negative ? -share->to_double() : *share) * (exact.is_zero() ? 1.0 : exact), 5);
  return is_negative ? Value('-' + value.text(), value.kind()) : value;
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
      return literal(all.empty() ? "" : fmt::format("{:.4f}", all.at(i)));
    };
    table.push_back({kNames[i], {kNumbers}, coverage});
    table.push_back({kIntervalMethods[i].name, {kHtml}, coverage});
  }
  return table;
}

}  // namespace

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

Value statistic(std::optional<double> value) {
  return literal(value ? fmt::format("{:.5g}", *value) : "");
}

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
  const auto fixed = [](const Value& value) { return [=](auto& /*r*/) { return value; }; };
  const auto slope = [](double Slope::*part) {
    return [=](const Convergence& row) {
      return Value(row.slope ? statistic(*row.slope.*part).text() : "", Value::Kind::nullable);
    };
  };
  const auto interval = [asked = options.interval](const Convergence& row) -> std::string_view {
    if (row.has_own_intervals) return "own";
    if (!row.budgets.back().has_intervals) return {};
    return row.counts_survivors ? name_in(kIntervalMethods, asked) : "student-t";
  };
  return with_problem<Convergence>(
      problem_columns(grid),
      {{"method", {kData | kHtml}, [](auto& r) { return method_name(r); }},
       {"exact", {kData}, &Convergence::exact},
       {"log10", kLog10, [](auto& r) { return log10_of(r.exact); }},
       {"replicates", {kData}, fixed(options.replicates)},
       {"interval", {kData}, interval},
       {"confidence", {kData}, fixed(number(options.confidence))},
       {"slope", {kData}, slope(&Slope::value)},
       {"slope_low", {kData}, slope(&Slope::low)},
       {"slope_high", {kData}, slope(&Slope::high)},
       {"slope_confidence",
        {kData},
        [](auto& r) { return r.slope ? number(r.slope->confidence) : Value(); }},
       {"slope_error", {.formats = kData, .added = 2}, slope(&Slope::standard_error)},
       {"theory_slope",
        {.formats = kData, .added = 2},
        [](auto& r) { return statistic(r.theory_slope); }},
       {"why_no_slope", {kData}, &Convergence::why_no_slope},
       {"error_per_walk", {kData}, [](auto& r) { return statistic(r.error_per_walk); }},
       {"precision", {kData}, fixed(number(options.precision))},
       {"walks_needed", {kData}, [](auto& r) {
          return r.walks_needed ? significant(*r.walks_needed, 3) : Value();
        }}});
}

}  // namespace knightwalk::report_detail
