// The mean of plain walks' totals. Its intervals and tests come from Bernstein's inequality.
#include <algorithm>
#include <cmath>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/ever/ends.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

/// What a million steps of discounting and adding may lose, as a share of the scale.
constexpr double kRoundingOfTotals = 1e-9;

double all_walks(const Sample& sample) {
  return static_cast<double>(sample.walks) * static_cast<double>(sample.runs);
}

class TotalTest final : public AnswerTest {
 public:
  TotalTest(double alpha, double tolerance) : alpha_(alpha), tolerance_(tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    const Probability gap = gap_between(around(sample, rounding_of(truth)), answer);
    return gap.is_finite() ? truth.spread.p_value(all_walks(sample), gap) : kSmallestPValue;
  }

  // The reach is never less than its term for the variance.
  [[nodiscard]] bool surely_accepts(const Sample& sample, Band answer,
                                    const ExactValue& truth) const override {
    const Probability gap = gap_between(around(sample, rounding_of(truth)), answer);
    return gap.is_finite() && gap * gap * all_walks(sample) <= truth.spread.variance * deviance_;
  }

  [[nodiscard]] Band accepted(const Sample& sample, const ExactValue& truth) const override {
    return around(sample, plus(truth.spread.reach(all_walks(sample), alpha_), rounding_of(truth)));
  }

  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth) override {
    const Probability of_test = truth.spread.reach(static_cast<double>(walks), alpha_);
    if (!of_test.is_finite()) return of_test;
    const Probability error =
        of_test + truth.spread.reach(static_cast<double>(walks), 0.1) + rounding_of(truth) * 2.0;
    return (error / truth.scale + tolerance_) / (1 - tolerance_);
  }

 private:
  static Probability rounding_of(const ExactValue& truth) {
    return truth.scale * (truth.rounding + kRoundingOfTotals);
  }

  double alpha_;
  double tolerance_;
  double deviance_ = -2 * std::log(alpha_);
};

/// What is proved of the range of a walk's total, without a solver. The tail holds only where a
/// share of e^-`least_folds` or less is asked for.
TotalSpread range_of(const Case& problem, double least_folds) {
  const Quantity& quantity = problem.quantity();
  TotalSpread spread{.width = problem.most() - problem.least(), .tail = problem.tail()};
  // The k-th moment of the length is at most k! times the k-th power of the longest mean
  // (Khasminskii). So a walk outlasts 1.2 x such means with a chance of at most 6 e^-x.
  if (const double mean = longest_mean_length(problem.model); std::isfinite(mean)) {
    spread.tail = 1.2 * mean * (1 + 1.8 / least_folds) *
                  (quantity.reward().most() - quantity.reward().least());
  }
  return spread;
}

class TotalNoise final : public NoiseModel {
 public:
  [[nodiscard]] Band interval(const Sample& sample, const Case& problem,
                              const IntervalLevel& level) const override {
    // Totals with exponential tails stay within so many times their root mean square.
    constexpr double kAssumedRange = 20;
    if (!sample.mean_square || !sample.estimate.is_finite())
      return NoiseModel::interval(sample, problem, level);
    const double walks = all_walks(sample);
    TotalSpread spread = range_of(problem, portable_log(2 * walks / (1 - level.confidence)));
    spread.variance =
        std::max<Probability>(*sample.mean_square - sample.estimate * sample.estimate, 0) *
        (walks / std::max(walks - 1, 1.0));
    const Probability size = square_root(*sample.mean_square);
    if (may_miss_routes(problem)) spread.width = size * kAssumedRange;
    return possible(around(sample, spread.reach_by_sample(walks, 1 - level.confidence) +
                                       size * kRoundingOfTotals),
                    problem);
  }

  [[nodiscard]] bool may_miss_routes(const Case& problem) const override {
    const TotalSpread spread = range_of(problem, 1);
    return !spread.width.is_finite() && !spread.tail.is_finite();
  }

  [[nodiscard]] std::unique_ptr<AnswerTest> test(double alpha, double tolerance) const override {
    return std::make_unique<TotalTest>(alpha, tolerance);
  }

  [[nodiscard]] std::optional<Probability> variance(const ExactValue& truth) const override {
    return truth.spread.variance / (truth.scale * truth.scale);
  }

  /// As many walks as see ten events, if the total were one rare event of that variance.
  [[nodiscard]] std::string_view why_not_normal(std::uint64_t walks,
                                                const ExactValue& truth) const override {
    return variance(truth) > Probability(static_cast<double>(walks) / 10)
               ? "too few walks carry the mean"
               : "";
  }

  [[nodiscard]] double rounding(const Case& /*problem*/) const override {
    return kRoundingOfTotals;
  }
};

}  // namespace

const NoiseModel& total_noise() {
  static const TotalNoise model;
  return model;
}

}  // namespace knightwalk
