// From the replicates' errors to a slope, and the walks that a precision needs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/src/converge/measures.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/stats/coverage.hpp"
#include "knightwalk/stats/distributions.hpp"

namespace knightwalk::experiments_detail {

namespace {

Probability width_of(Band band) {
  const Probability size = std::max(abs(band.low), abs(band.high));
  if (size.is_zero() || !size.is_finite()) return size;
  return size * ((band.high / size).to_double() - (band.low / size).to_double());
}

/// The relative variance of one plain walk.
Probability plain_variance(const ExactValue& truth) {
  const bool is_total = truth.problem.quantity().is_total();
  return (is_total ? total_noise() : binomial_noise()).variance(truth).value();
}

/// Whether all plain walks come to the same.
bool is_constant(const ExactValue& truth) {
  return truth.unit().is_zero() || !(plain_variance(truth) > 0.0);
}

/// The relative variance of a replicate, times its walks.
Probability variance_per_walk(const Estimator& estimator, const ExactValue& truth) {
  if (truth.unit().is_zero()) return 0.0;
  const std::optional<Probability> own = estimator.noise->variance(truth);
  if (!own) return plain_variance(truth);
  return estimator.walks_are_per_run() ? *own / static_cast<double>(estimator.budget.runs) : *own;
}

/// It goes by the exact value where it can, for dropping budgets by their luck would bend the line.
std::string_view why_unfit(const NoiseModel& noise, const ExactValue& truth,
                           const BudgetResult& budget) {
  const bool is_total = truth.problem.quantity().is_total();
  if (truth.unit().is_zero()) return is_total ? "no walk earns anything" : "no walk can survive";
  if (const std::string_view why = noise.why_not_normal(budget.walks, truth); !why.empty())
    return why;
  if (budget.undecided > budget.relative_rmse.value / 10 &&
      budget.undecided > noise.rounding(truth.problem))
    return "too many walks are cut off";
  if (budget.relative_bias.value == -(truth.survival / truth.unit()).to_double() &&
      !budget.relative_bias.standard_error)
    return is_total ? "no run earns anything" : "no run sees a survivor";
  // The rare large errors that make the RMSE then go unseen.
  if (budget.effective_sample_size.value_or(HUGE_VAL) < 30) return "too few walks carry the weight";
  const Probability error = noise.slope() ? budget.relative_rmse.value : budget.theory;
  if (error < 10 * (truth.rounding + noise.rounding(truth.problem)) ||
      budget.relative_rmse.value == 0)
    return "rounding hides the error";
  return {};
}

std::optional<Measured<Probability>> variance_reduction(const ExactValue& truth,
                                                        const BudgetResult& budget) {
  const Measured<double>& rmse = budget.relative_rmse;
  if (is_constant(truth) || !rmse.standard_error) return {};
  const Probability ratio =
      plain_variance(truth) / static_cast<double>(budget.walks) / rmse.value / rmse.value;
  return {{ratio, ratio * (2 * *rmse.standard_error / rmse.value)}};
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
  return {rise / spread, (rise - reach) / spread, (rise + reach) / spread, confidence,
          std::sqrt(variance) / spread};
}

std::string why_no_slope(const Convergence& found, const ExactValue& truth) {
  const auto unfit = std::find_if(found.budgets.begin(), found.budgets.end(),
                                  [](const BudgetResult& budget) { return !budget.unfit.empty(); });
  if (unfit == found.budgets.end())
    return "a slope takes two budgets; give `walks` a range such as 1e3..1e7";
  if (is_constant(truth)) {
    return fmt::format("{}, so there is no error to fall", found.problem.quantity().is_total()
                                                               ? "every walk has the same total"
                                                               : "the value is 0 or 1");
  }
  if (!found.counts_survivors || found.exact > 0.5) {
    return fmt::format("{}; it takes two budgets that do better", unfit->unfit);
  }
  return fmt::format("{}; it takes two budgets of {} walks or more, or `method splitting`",
                     unfit->unfit, to_string(Probability(10.5) / found.exact, 2));
}

std::optional<Probability> walks_needed(const Convergence& found, const Estimator& estimator,
                                        const ExactValue& truth, const ConvergeOptions& options,
                                        const std::vector<BudgetResult>& fit) {
  const double precision = options.precision;
  if (found.counts_survivors) {
    if (is_constant(truth)) return std::nullopt;
    const Probability ratio = normal_deviate((1 - options.confidence) / 2) / precision;
    return std::max<Probability>(variance_per_walk(estimator, truth) * ratio * ratio, 1.0);
  }
  if (fit.empty() || !fit.back().relative_width.value.is_finite()) return std::nullopt;
  const BudgetResult& last = fit.back();
  const Probability ratio = last.relative_width.value / (2 * precision);
  Probability times = found.theory_slope == -1 ? ratio : ratio * ratio;
  // With few walks, what the interval allows for unseen ones counts most, and then its vouching.
  if (estimator.noise->slope()) times = std::max(times, ratio);
  times = std::max<Probability>(
      times, kLeastEffectiveSize / last.effective_sample_size.value_or(HUGE_VAL));
  return std::max<Probability>(times * static_cast<double>(last.walks),
                               static_cast<double>(estimator.noise->least_walks(found.problem)));
}

}  // namespace

void Errors::Mean::add(double value) {
  const double deviation = value - mean;
  mean += deviation / ++count;
  squares += deviation * (value - mean);
}

Measured<double> Errors::Mean::measured() const {
  if (!(squares > 0)) return {mean};
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

void Errors::add(const Sample& sample, Band interval, bool is_vouched,
                 std::optional<double> effective_size) {
  const auto share = [&](Probability value) { return value.is_finite() ? value / unit_ : value; };
  const double error = share(sample.estimate).to_double() - share(exact_).to_double();
  errors_.add(error);
  squared_errors_.add(error * error);
  widths_.add(share(width_of(interval)));
  undecided_ = std::max(undecided_, share(sample.undecided.width()));
  const bool covers = interval.low <= truth_.high && interval.high >= truth_.low;
  if (covers) ++covered_;
  if (is_vouched) ++vouched_;
  if (is_vouched && !covers) ++vouched_misses_;
  if (effective_size) effective_sizes_.add(*effective_size);
}

BudgetResult Errors::result() const {
  BudgetResult result;
  result.relative_bias = errors_.measured();
  const Measured<double> squared = squared_errors_.measured();
  result.relative_rmse.value = std::sqrt(squared.value);
  if (squared.standard_error)
    result.relative_rmse.standard_error =
        *squared.standard_error / (2 * result.relative_rmse.value);
  result.relative_width.value = widths_.mean();
  if (widths_.relative_standard_error() > 0)
    result.relative_width.standard_error = widths_.mean() * widths_.relative_standard_error();

  // Two more of each kind keep the error above 0 where every interval covers (Agresti and Coull).
  const double count = errors_.count;
  const double padded = (covered_ + 2) / (count + 4);
  result.coverage = {covered_ / count, std::sqrt(padded * (1 - padded) / (count + 4))};
  result.undecided = undecided_;
  result.vouched = vouched_ / count;
  result.vouched_misses = vouched_misses_ / count;
  if (effective_sizes_.count > 0) result.effective_sample_size = effective_sizes_.mean;
  return result;
}

void conclude(Convergence& found, const Estimator& estimator, const ExactValue& truth,
              const ConvergeOptions& options) {
  found.problem = truth.problem;
  found.exact = truth.survival;
  found.scale = truth.unit();
  found.method_name = estimator.name;
  found.counts_survivors = estimator.counts_survivors();
  found.walks_are_per_run = estimator.walks_are_per_run();
  found.has_theory = estimator.noise->variance(truth).has_value();
  found.theory_slope = found.has_theory ? -0.5 : estimator.noise->slope();
  std::vector<BudgetResult> fit;
  double squares = 0;
  for (BudgetResult& budget : found.budgets) {
    const auto walks = static_cast<double>(budget.walks);
    budget.theory = square_root(variance_per_walk(estimator, truth) / walks);
    for (const auto& interval : kIntervalMethods) {
      if (!found.counts_survivors) break;
      budget.exact_coverages.push_back(
          exact_coverage(budget.walks, found.exact, options.confidence, interval.value));
    }
    budget.variance_reduction = variance_reduction(truth, budget);
    budget.unfit = why_unfit(*estimator.noise, truth, budget);
    budget.shows_error = budget.unfit.empty();
    if (budget.shows_error && !estimator.noise->reaches_slope(budget.walks, truth))
      budget.unfit = "the cells have too few walkers";
    if (!budget.unfit.empty()) continue;
    fit.push_back(budget);
    squares += budget.relative_rmse.value * budget.relative_rmse.value * walks;
  }
  if (!fit.empty() && found.theory_slope != -1)
    found.error_per_walk = std::sqrt(squares / static_cast<double>(fit.size()));
  if (fit.size() > 1) {
    found.slope = fitted_slope(fit, options);
  } else {
    found.why_no_slope = why_no_slope(found, truth);
  }
  found.walks_needed = walks_needed(found, estimator, truth, options, fit);
}

}  // namespace knightwalk::experiments_detail
