#include "report/src/converge_fields.hpp"

#include <fmt/format.h>

#include <array>

namespace knightwalk {
namespace {

/// `share` may be negative.
Field absolute_field(std::string_view name, std::optional<Probability> share, Probability exact) {
  if (!share) return {name, ""};
  const bool is_negative = share->mantissa() < 0;
  Field field = probability_field(
      name, (is_negative ? -share->to_double() : *share) * (exact.is_zero() ? 1.0 : exact), 5);
  if (is_negative) field.value.insert(0, 1, '-');
  return field;
}

}  // namespace

Field statistic_field(std::string_view name, std::optional<double> value) {
  return literal_field(name, value ? fmt::format("{:.5g}", *value) : "");
}

Fields budget_fields(const BudgetResult& budget, Probability exact) {
  Fields fields{count_field("walks", budget.walks),
                absolute_field("bias", budget.relative_bias.value, exact),
                absolute_field("bias_error", budget.relative_bias.standard_error, exact),
                absolute_field("rmse", budget.relative_rmse.value, exact),
                absolute_field("rmse_error", budget.relative_rmse.standard_error, exact),
                absolute_field("width", budget.relative_width.value, exact),
                absolute_field("width_error", budget.relative_width.standard_error, exact),
                statistic_field("relative_bias", budget.relative_bias.value),
                statistic_field("relative_rmse", budget.relative_rmse.value),
                statistic_field("relative_rmse_error", budget.relative_rmse.standard_error),
                probability_field("theory", budget.theory, 5),
                statistic_field("coverage", budget.coverage.value),
                statistic_field("coverage_error", budget.coverage.standard_error),
                text_field("unfit", budget.unfit)};
  constexpr std::array<std::string_view, kIntervalMethods.size()> kNames{
      "exact_clopper_pearson", "exact_wilson", "exact_agresti_coull", "exact_jeffreys",
      "exact_wald"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    fields.push_back(literal_field(
        kNames[i],
        budget.exact_coverages.empty() ? "" : fmt::format("{:.4f}", budget.exact_coverages[i])));
  }
  return fields;
}

Fields convergence_fields(const Convergence& found, const ConvergeOptions& options,
                          std::string_view absent) {
  const auto slope_field = [&](std::string_view name, double Slope::*part) {
    return found.slope ? statistic_field(name, *found.slope.*part)
                       : literal_field(name, std::string(absent));
  };
  return {text_field("method", name_in(kSimMethods, found.method)),
          probability_field("exact", found.exact),
          count_field("replicates", options.replicates),
          text_field("interval", found.method == SimMethod::splitting
                                     ? "student-t"
                                     : name_in(kIntervalMethods, options.interval)),
          literal_field("confidence", fmt::format("{}", options.confidence)),
          slope_field("slope", &Slope::value),
          slope_field("slope_low", &Slope::low),
          slope_field("slope_high", &Slope::high),
          literal_field("slope_confidence",
                        found.slope ? fmt::format("{}", found.slope->confidence) : ""),
          text_field("why_no_slope", found.why_no_slope),
          statistic_field("error_per_walk", found.error_per_walk),
          literal_field("precision", fmt::format("{}", options.precision)),
          found.walks_needed ? probability_field("walks_needed", *found.walks_needed, 3)
                             : Field{"walks_needed", ""}};
}

}  // namespace knightwalk
