#include "experiments/src/converge/conclusions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "knightwalk/stats/coverage.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

Probability square_root(Probability value) {
  return Probability::scaled(std::sqrt(value.mantissa()), value.exponent() / 2);
}

/// The relative variance of a replicate, times its walks.
Probability variance_per_walk(const Convergence& found, double unevenness) {
  if (found.exact.is_zero()) return 0.0;
  if (found.method == SimMethod::splitting) return unevenness / kDefaultReplicates;
  return Probability(1 - found.exact.to_double()) / found.exact;
}

/// It goes by the exact value where it can, for dropping budgets by their luck would bend the line.
std::string_view why_unfit(const Convergence& found, const BudgetResult& budget, double rounding) {
  constexpr double kFewestExpected = 10;
  const auto walks = static_cast<double>(budget.walks);
  if (found.exact.is_zero()) return "no walk can survive";
  if (found.method == SimMethod::splitting) {
    if (budget.walks < least_population(found.problem)) return "the population is too small";
    rounding += splitting_rounding(found.problem);
  } else if (found.exact * walks < kFewestExpected) {
    return "too few walks survive";
  } else if ((1 - found.exact.to_double()) * walks < kFewestExpected) {
    return "too few walks are lost";
  }
  if (budget.theory < 10 * rounding || budget.relative_rmse.value == 0)
    return "rounding hides the error";
  return {};
}

/// Least squares. Each point's own error is known, so two points are enough for an interval.
Slope fitted_slope(const std::vector<BudgetResult>& fit, const ConvergeOptions& options) {
  const auto log_walks = [](const BudgetResult& budget) {
    return std::log(static_cast<double>(budget.walks));
  };
  double centre = 0;
  for (const BudgetResult& budget : fit)
    centre += log_walks(budget) / static_cast<double>(fit.size());

  // A few replicates often understate their spread, so that of normal errors is the least taken.
  const double least_variance = 0.5 / static_cast<double>(options.replicates - 1);
  double spread = 0;
  double rise = 0;
  double variance = 0;
  for (const BudgetResult& budget : fit) {
    const double lever = log_walks(budget) - centre;
    const double error =
        budget.relative_rmse.standard_error.value_or(0) / budget.relative_rmse.value;
    spread += lever * lever;
    rise += lever * std::log(budget.relative_rmse.value);
    variance += lever * lever * std::max(error * error, least_variance);
  }
  const double confidence = std::max(options.confidence, 0.999);
  const double reach =
      student_deviate((1 - confidence) / 2, options.replicates - 1) * std::sqrt(variance);
  return {rise / spread, (rise - reach) / spread, (rise + reach) / spread, confidence};
}

std::string why_no_slope(const Convergence& found) {
  const auto unfit = std::find_if(found.budgets.begin(), found.budgets.end(),
                                  [](const BudgetResult& budget) { return !budget.unfit.empty(); });
  if (unfit == found.budgets.end())
    return "a slope takes two budgets; give --walks a range such as 1e3..1e7";
  if (found.exact.is_zero() || found.exact == 1.0)
    return "the value is 0 or 1, so there is no error to fall";
  if (found.method == SimMethod::splitting || found.exact > 0.5) {
    return fmt::format("{}; it takes two budgets that do better", unfit->unfit);
  }
  return fmt::format("{}; it takes two budgets of {} walks or more, or --method splitting",
                     unfit->unfit, to_string(Probability(10.5) / found.exact, 2));
}

std::optional<Probability> walks_needed(const Convergence& found, const ConvergeOptions& options,
                                        const std::vector<BudgetResult>& fit) {
  const double precision = options.precision;
  if (found.method != SimMethod::splitting) {
    if (found.exact.is_zero() || found.exact == 1.0) return std::nullopt;
    const Probability ratio = normal_deviate((1 - options.confidence) / 2) / precision;
    return std::max<Probability>(variance_per_walk(found, 0) * ratio * ratio, 1.0);
  }
  if (fit.empty()) return std::nullopt;
  const Probability ratio = fit.back().relative_width.value / (2 * precision);
  return std::max<Probability>(ratio * ratio * static_cast<double>(fit.back().walks),
                               static_cast<double>(least_population(found.problem)));
}

}  // namespace

void conclude(Convergence& found, const ConvergeOptions& options, double rounding,
              double unevenness) {
  std::vector<BudgetResult> fit;
  double squares = 0;
  for (BudgetResult& budget : found.budgets) {
    const auto walks = static_cast<double>(budget.walks);
    budget.theory = square_root(variance_per_walk(found, unevenness) / walks);
    for (const auto& interval : kIntervalMethods) {
      if (found.method == SimMethod::splitting) break;
      budget.exact_coverages.push_back(
          exact_coverage(budget.walks, found.exact, options.confidence, interval.value));
    }
    budget.unfit = why_unfit(found, budget, rounding);
    if (!budget.unfit.empty()) continue;
    fit.push_back(budget);
    squares += budget.relative_rmse.value * budget.relative_rmse.value * walks;
  }
  if (!fit.empty()) found.error_per_walk = std::sqrt(squares / static_cast<double>(fit.size()));
  if (fit.size() > 1) {
    found.slope = fitted_slope(fit, options);
  } else {
    found.why_no_slope = why_no_slope(found);
  }
  found.walks_needed = walks_needed(found, options, fit);
}

}  // namespace knightwalk
