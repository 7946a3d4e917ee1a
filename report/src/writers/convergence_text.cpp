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
  const double theory = found.theory_slope.value_or(-0.5);
  std::string_view finding = slope.low <= theory && slope.high >= theory ? "agrees with" : "is not";
  if (slope.low < theory && slope.high > 0) finding = "is too uncertain to test";
  return fmt::format(
      "The error falls with a slope of {:.3f} ({} interval {:.3f} to {:.3f}), which {} {} {}.",
      slope.value, percent_text(slope.confidence), std::floor(slope.low * 1e3) / 1e3,
      std::ceil(slope.high * 1e3) / 1e3, finding,
      found.has_theory || found.theory_slope ? "theory's" : "plain walks'", theory);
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

std::string failure_sentence(const Convergence& found, const ConvergeOptions& options) {
  const auto replicates = static_cast<double>(options.replicates);
  const auto covers_too_seldom = [&](const BudgetResult& budget) {
    const auto covered =
        static_cast<std::uint64_t>(std::llround(budget.coverage.value * replicates));
    return budget.has_intervals &&
           confidence_interval({options.replicates, covered}, 0.999).high < options.confidence;
  };
  const auto percent = [](double share) { return fmt::format("{:.3g}%", 100 * share); };
  // The largest such budget, since that is the one which a reader would trust most.
  auto worst = std::find_if(found.budgets.rbegin(), found.budgets.rend(), covers_too_seldom);
  const bool fails = worst != found.budgets.rend();
  if (!fails) {
    worst = std::find_if(found.budgets.rbegin(), found.budgets.rend(),
                         [](const BudgetResult& budget) { return budget.vouched < 0.5; });
    if (worst == found.budgets.rend()) return {};
  }
  std::string text =
      fmt::format("At {} walks, {}{} of the {} intervals of {} cover.", walks_text(worst->walks),
                  fails ? "only " : "", percent(worst->coverage.value),
                  percent_text(options.confidence), method_name(found));
  if (!worst->effective_sample_size) return text;
  text += fmt::format(" Its effective sample size is {}, and it vouches for ",
                      count_text(*worst->effective_sample_size, 3));
  if (worst->vouched == 0) return text + "none of them.";
  return text + fmt::format("{} of them, and {} of all are vouched for and miss.",
                            percent(worst->vouched), percent(worst->vouched_misses));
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
