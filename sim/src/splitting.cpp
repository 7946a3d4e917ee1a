#include "knightwalk/sim/splitting.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/detectable.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

std::uint64_t population_for(double difficulty) {
  return static_cast<std::uint64_t>(std::clamp(100 * difficulty, 1.0, 1e18));
}

/// How much more than usual the rates move a value of that size. A chance to survive a time is an
/// exponential of them.
double leverage(const Case& problem, Probability value) {
  if (!problem.horizon().is_time() || problem.quantity().is_total() ||
      problem.model.has_targets() || !(value > 0.0))
    return 1;
  return 1 + std::abs(portable_log(value.mantissa()) +
                      std::numbers::ln2 * static_cast<double>(value.exponent()));
}

double difficulty_at(const Case& problem, Probability value) {
  return splitting_difficulty(problem) * leverage(problem, value) * leverage(problem, value);
}

/// The table has a bound only for a probability after a number of steps.
double variance_bound_of(const ExactValue& truth) {
  return has_layers(truth.problem.question) ? difficulty_at(truth.problem, truth.survival)
                                            : truth.variance_bound;
}

/// Bounds on the tails of one run's relative error.
///
/// From least_population() on, they are those of a normal variable with a bound on the variance and
/// another on the skew. Below that, only Chebyshev's inequality is trusted.
class TailBound {
 public:
  TailBound(const ExactValue& truth, std::uint64_t population)
      // The table rounds no more often than the simulation does.
      : rounding_(2 * splitting_rounding(truth.problem) * leverage(truth.problem, truth.survival)) {
    const double difficulty = difficulty_at(truth.problem, truth.survival);
    const double exponent = difficulty / static_cast<double>(population);
    is_normal_ = population >= population_for(difficulty);
    // A run that draws each row once is not linear in it, and so has a bias.
    if (!truth.problem.horizon().is_steps()) rounding_ += exponent;
    if (has_layers(truth.problem.question)) rounding_ += truth.rounding;
    if (is_normal_) {
      deviation_ = std::sqrt(variance_bound_of(truth) / static_cast<double>(population));
      // A product of noisy factors has three times its deviation as skew, and a count one more.
      skew_ = 4 * std::sqrt(exponent);
    } else if (exponent < 100) {
      deviation_ = std::sqrt(std::expm1(exponent));
    } else {
      deviation_ =
          Probability::scaled(2.0, static_cast<std::int64_t>(exponent * std::numbers::log2e / 2));
    }
  }

  /// At least the chance of a relative error this large.
  [[nodiscard]] double chance_of(double error) const {
    if (!(error - rounding_ > 0)) return 1;
    const double deviations = std::min((error - rounding_) / deviation_.to_double(), 1e200);
    // The inverse of error_at().
    const double z = 2 * deviations / (1 + std::sqrt(1 + 2 * skew_ * deviations / 3));
    const double chance =
        is_normal_ ? std::erfc(z / std::numbers::sqrt2) : 1 / (deviations * deviations);
    return std::clamp(chance, kSmallestPValue, 1.0);
  }

  /// The relative error that is passed with at most that chance. `z` is its normal deviate, on one
  /// side or two.
  [[nodiscard]] Probability error_at(double chance, double z) const {
    return deviation_ * (is_normal_ ? z + skew_ * z * z / 6 : 1 / std::sqrt(chance)) + rounding_;
  }

 private:
  double rounding_;
  bool is_normal_ = false;
  Probability deviation_;
  double skew_ = 0;
};

/// How far the estimate lies outside `answer`, as a share of the truth; not above 0 if it is
/// inside.
double error_beyond(Band answer, const Sample& sample, const ExactValue& truth) {
  if (has_layers(truth.problem.question)) {
    const Probability gap = gap_between(around(sample, 0.0), answer);
    return gap.is_finite() ? (gap / truth.unit()).to_double() : HUGE_VAL;
  }
  const auto relative = [&](Probability value) { return (value / truth.survival).to_double(); };
  const double estimate = relative(sample.estimate);
  return std::max(estimate - relative(answer.high), relative(answer.low) - estimate);
}

class SplittingTest final : public AnswerTest {
 public:
  SplittingTest(double alpha, double tolerance)
      : alpha_(alpha), z_(normal_deviate(alpha / 2)), tolerance_(tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    if (answer.high.is_zero() && !sample.estimate.is_zero() && !truth.problem.quantity().is_total())
      return 0;
    return TailBound(truth, sample.walks).chance_of(error_beyond(answer, sample, truth));
  }

  // At any population, the bounds on the tails are wider than those of a normal variable.
  [[nodiscard]] bool surely_accepts(const Sample& sample, Band answer,
                                    const ExactValue& truth) const override {
    if (answer.high.is_zero()) return false;
    const double error = error_beyond(answer, sample, truth);
    return error <= 0 || 1.05 * error * error * static_cast<double>(sample.walks) <
                             z_ * z_ * variance_bound_of(truth);
  }

  [[nodiscard]] Band accepted(const Sample& sample, const ExactValue& truth) const override {
    const Probability reach = truth.unit() * TailBound(truth, sample.walks).error_at(alpha_, z_);
    if (has_layers(truth.problem.question)) return possible(around(sample, reach), truth.problem);
    const Probability estimate = sample.estimate;
    return {reach < estimate ? estimate * (1 - (reach / estimate).to_double()) : 0.0,
            std::min<Probability>(estimate + reach, 1.0)};
  }

  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth) override {
    const TailBound tails(truth, walks);
    return (tails.error_at(alpha_, z_) + tails.error_at(0.1, kNineInTenDeviate) + tolerance_) /
           (1 - tolerance_);
  }

 private:
  double alpha_;
  double z_;
  double tolerance_;
};

class SplittingNoise final : public NoiseModel {
 public:
  [[nodiscard]] bool has_population() const override { return true; }

  [[nodiscard]] Band interval(const Sample& sample, const Case& problem,
                              const IntervalLevel& level) const override {
    if (has_layers(problem.question)) return layered_interval(sample, problem, level);
    if (sample.estimate.is_zero())
      return {0.0, confidence_interval({sample.walks, 0}, level.confidence).high};
    // Runs can tie, or all round to 1, and would then claim certainty. So one walker of the rarest
    // move is added to their spread, and the rounding to the result.
    const double one_walker =
        splitting_difficulty({problem.model, problem.start, 1}) / static_cast<double>(sample.walks);
    const double variance = sample.relative_error * sample.relative_error +
                            one_walker * one_walker / static_cast<double>(sample.runs);
    const double reach = level.student_t * std::sqrt(variance) + rounding(problem);
    return {sample.estimate * std::max(0.0, 1 - reach),
            std::min<Probability>(sample.estimate * (1 + reach), 1.0)};
  }

  [[nodiscard]] std::unique_ptr<AnswerTest> test(double alpha, double tolerance) const override {
    return std::make_unique<SplittingTest>(alpha, tolerance);
  }

  [[nodiscard]] std::optional<Probability> variance(const ExactValue& truth) const override {
    return variance_bound_of(truth);
  }
  [[nodiscard]] std::optional<double> variance_bound(const Case& problem) const override {
    return splitting_difficulty(problem);
  }
  [[nodiscard]] double heaviest_unseen_walk() const override { return 0; }
  [[nodiscard]] bool needs_variance_table() const override { return true; }
  [[nodiscard]] std::uint64_t least_walks(const Case& problem) const override {
    return least_population(problem);
  }
  [[nodiscard]] std::string_view why_not_normal(std::uint64_t walks,
                                                const ExactValue& truth) const override {
    return walks < least_walks(truth.problem) ? "the population is too small" : "";
  }
  [[nodiscard]] double rounding(const Case& problem) const override {
    return splitting_rounding(problem);
  }

 private:
  /// The same about a mean of either sign. It is 0 or infinite only where the graph proves that.
  static Band layered_interval(const Sample& sample, const Case& problem,
                               const IntervalLevel& level) {
    if (!sample.estimate.is_finite()) return {sample.estimate, sample.estimate};
    const auto population = static_cast<double>(sample.walks);
    const auto runs = static_cast<double>(sample.runs);
    const Probability unit = std::max(abs(sample.estimate), sample.scale);
    const Probability error = sample.standard_error;
    const Probability one_walker = unit * (problem.model.size().longest_row / population);
    Probability reach =
        square_root(error * error + one_walker * one_walker / runs) * level.student_t +
        unit * (splitting_rounding(problem) * leverage(problem, unit));
    // By Cauchy and Schwarz, the bias of a ratio is at most this share of a run's deviation.
    if (!problem.horizon().is_steps())
      reach += error * std::sqrt(runs * difficulty_at(problem, unit) / population);
    return possible(around(sample, reach), problem);
  }
};

}  // namespace

const NoiseModel& splitting_noise() {
  static const SplittingNoise model;
  return model;
}

bool can_split_whole(const Model& model, Horizon horizon) {
  if (horizon.is_time()) return model.size().states <= kMostStatesInTime;
  return model.as<PrismModel>() == nullptr || std::isfinite(model.size().states);
}

double splitting_difficulty(const Case& problem) {
  if (has_layers(problem.question)) return drawn_rows_difficulty(problem);
  return static_cast<double>(problem.steps()) * with_stepper(problem.model, [&]<class S>() {
           return S::Spread::longest_odds(problem.model);
         });
}

std::uint64_t least_population(const Case& problem) {
  return population_for(splitting_difficulty(problem));
}

double splitting_rounding(const Case& problem) {
  const double of_steps =
      has_layers(problem.question)
          ? drawn_rows_roundings(problem)
          : with_stepper(problem.model, [&]<class S>() { return S::Spread::roundings(problem); });
  return 0x1p-53 * (of_steps + 4 * static_cast<double>(problem.start.parts().size()));
}

}  // namespace knightwalk
