#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "report/src/rounding.hpp"
#include "report/src/writers/convergence.hpp"

namespace knightwalk::report_detail {

std::string slope_sentence(const Convergence& found) {
  if (!found.slope) return fmt::format("No slope is fitted: {}.", found.why_no_slope);
  const Slope& slope = *found.slope;
  std::string_view finding = slope.low <= -0.5 && slope.high >= -0.5 ? "agrees with" : "is not";
  if (slope.low < -0.5 && slope.high > 0) finding = "is too uncertain to test";
  return fmt::format(
      "The error falls with a slope of {:.3f} ({} interval {:.3f} to {:.3f}), which {} {} -0.5.",
      slope.value, percent_text(slope.confidence), std::floor(slope.low * 1e3) / 1e3,
      std::ceil(slope.high * 1e3) / 1e3, finding, found.has_theory ? "theory's" : "plain walks'");
}

CoverageGrade coverage_grade(double coverage, double confidence) {
  const double misses = (1 - coverage) / (1 - confidence);
  if (misses < 1.01) return CoverageGrade::holds;
  return misses < 2 ? CoverageGrade::falls_short : CoverageGrade::fails;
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
    const CoverageGrade grade = coverage_grade(coverage, confidence);
    parts.push_back(fmt::format(
        "{} {} ({:.4g}%{})", kIntervalMethods[interval].name, name_in(kCoverageGrades, grade),
        100 * coverage,
        grade == CoverageGrade::fails ? fmt::format(" at {} walks", walks_text(worst.walks)) : ""));
  }
  return fmt::format("Exact coverage of the {} intervals, at the worst of these budgets: {}.",
                     percent_text(confidence), fmt::join(parts, ", "));
}

std::string precision_sentence(const Convergence& found, const ConvergeOptions& options) {
  if (!found.walks_needed) return {};
  const std::string walks = to_string(*found.walks_needed, 2);
  return fmt::format(
      "A half-width of {} takes about {}{}.", error_text(options.precision),
      found.walks_are_per_run ? walks + " walkers a cell" : walks + " walks",
      *found.walks_needed > static_cast<double>(kMaxWalks) ? ", which is past the limit" : "");
}

}  // namespace knightwalk::report_detail
