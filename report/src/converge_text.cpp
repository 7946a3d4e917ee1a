#include "report/src/converge_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "report/src/rounding.hpp"

namespace knightwalk {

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

std::string slope_sentence(const Convergence& found) {
  if (!found.slope) return fmt::format("No slope is fitted: {}.", found.why_no_slope);
  const Slope& slope = *found.slope;
  std::string_view finding = slope.low <= -0.5 && slope.high >= -0.5 ? "agrees with" : "is not";
  if (slope.low < -0.5 && slope.high > 0) finding = "is too uncertain to test";
  return fmt::format(
      "The error falls with a slope of {:.3f} ({} interval {:.3f} to {:.3f}), which {} theory's "
      "-0.5.",
      slope.value, percent_text(slope.confidence), std::floor(slope.low * 1e3) / 1e3,
      std::ceil(slope.high * 1e3) / 1e3, finding);
}

std::string_view coverage_verdict(double coverage, double confidence) {
  const double misses = (1 - coverage) / (1 - confidence);
  if (misses < 1.01) return "holds";
  return misses < 2 ? "falls short" : "fails";
}

std::string coverage_sentence(const Convergence& found, double confidence) {
  if (found.budgets.front().exact_coverages.empty()) return {};
  std::vector<std::string> parts;
  for (std::size_t interval = 0; interval < kIntervalMethods.size(); ++interval) {
    const auto is_worse = [&](const BudgetResult& a, const BudgetResult& b) {
      return a.exact_coverages[interval] < b.exact_coverages[interval];
    };
    const BudgetResult& worst =
        *std::min_element(found.budgets.begin(), found.budgets.end(), is_worse);
    const double coverage = worst.exact_coverages[interval];
    const std::string_view verdict = coverage_verdict(coverage, confidence);
    parts.push_back(fmt::format(
        "{} {} ({:.4g}%{})", kIntervalMethods[interval].name, verdict, 100 * coverage,
        verdict == "fails" ? fmt::format(" at {} walks", walks_text(worst.walks)) : ""));
  }
  return fmt::format("Exact coverage of the {} intervals, at the worst of these budgets: {}.",
                     percent_text(confidence), fmt::join(parts, ", "));
}

std::string precision_sentence(const Convergence& found, const ConvergeOptions& options) {
  if (!found.walks_needed) return {};
  const std::string walks = to_string(*found.walks_needed, 2);
  return fmt::format(
      "A half-width of {} takes about {}{}.", error_text(options.precision),
      found.method == SimMethod::splitting ? walks + " walkers a cell" : walks + " walks",
      *found.walks_needed > static_cast<double>(kMaxWalks) ? ", which is past the limit" : "");
}

std::vector<std::string> BudgetCells::of(const BudgetResult& budget) {
  return {walks_text(budget.walks),
          measured_text(budget.relative_bias),
          measured_text(budget.relative_rmse),
          to_string(budget.theory, 3),
          measured_text(budget.relative_width),
          measured_text(budget.coverage),
          budget.unfit.empty() ? "yes" : "no"};
}

}  // namespace knightwalk
