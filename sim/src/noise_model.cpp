#include "knightwalk/sim/noise_model.hpp"

#include <algorithm>
#include <cmath>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/detectable.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk {
namespace {

Tally tally_in(const Sample& sample) { return {sample.walks, sample.survivors.value()}; }

/// The count, had all the walks that were cut off survived.
Tally greatest_tally_in(const Sample& sample) {
  const double cut_off = sample.undecided.above.to_double() * static_cast<double>(sample.walks);
  return {sample.walks,
          std::min<std::uint64_t>(sample.walks, sample.survivors.value() + std::llround(cut_off))};
}

/// `interval_of(tally)` below for the least count that the sample allows, and above for the
/// greatest.
Band band_of_counts(const Sample& sample, const auto& interval_of) {
  const Interval ends = interval_of(tally_in(sample));
  return {ends.low,
          sample.undecided.is_zero() ? ends.high : interval_of(greatest_tally_in(sample)).high};
}

class BinomialTest final : public AnswerTest {
 public:
  BinomialTest(double alpha, double tolerance)
      : alpha_(alpha), z_(normal_deviate(alpha / 2)), sensitivity_(alpha, tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    Tally nearest = tally_in(sample);
    if (!sample.undecided.is_zero() && sample.estimate < answer.low) {
      nearest = greatest_tally_in(sample);
      if (nearest.estimate() >= answer.low) return 1;
    }
    // Enough walks can see the rounding of a correct solver.
    return binomial_p_value(nearest, answer.low * (1 - truth.rounding),
                            std::min<Probability>(answer.high * (1 + truth.rounding), 1.0));
  }

  // By Zubkov and Serov (2013), a binomial tail is at least the normal one at the root of the
  // deviance, which is at most twice the square of the usual z.
  [[nodiscard]] bool surely_accepts(const Sample& sample, Band answer,
                                    const ExactValue& /*truth*/) const override {
    const Tally tally = tally_in(sample);
    const auto walks = static_cast<double>(tally.walks);
    const double p = answer.low.to_double();
    const double excess =
        p <= 0.5 ? static_cast<double>(tally.survivors) - walks * p
                 : walks * (1 - p) - static_cast<double>(tally.walks - tally.survivors);
    return 2.1 * excess * excess <= z_ * z_ * walks * p * (1 - p);
  }

  [[nodiscard]] Band accepted(const Sample& sample, const ExactValue& /*truth*/) const override {
    return band_of_counts(sample,
                          [&](Tally tally) { return interval_with_tails(tally, alpha_ / 2); });
  }

  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth) override {
    // The answer's band is wider by the rounding, and the table may be off by as much.
    const double rounding = 2 * truth.rounding;
    return sensitivity_.detectable(truth.survival, walks) * (1 + rounding) + rounding;
  }

 private:
  double alpha_;
  double z_;
  Sensitivity sensitivity_;
};

class BinomialNoise final : public NoiseModel {
 public:
  [[nodiscard]] bool counts_survivors() const override { return true; }

  [[nodiscard]] Band interval(const Sample& sample, const Case& /*problem*/,
                              const IntervalLevel& level) const override {
    return band_of_counts(sample, [&](Tally tally) {
      return confidence_interval(tally, level.confidence, level.method);
    });
  }

  [[nodiscard]] std::unique_ptr<AnswerTest> test(double alpha, double tolerance) const override {
    return std::make_unique<BinomialTest>(alpha, tolerance);
  }

  [[nodiscard]] std::optional<Probability> variance(const ExactValue& truth) const override {
    return Probability(1 - truth.survival.to_double()) / truth.survival;
  }

  [[nodiscard]] std::string_view why_not_normal(std::uint64_t walks,
                                                const ExactValue& truth) const override {
    constexpr double kFewestExpected = 10;
    const auto trials = static_cast<double>(walks);
    if (truth.survival * trials < kFewestExpected) return "too few walks survive";
    return (1 - truth.survival.to_double()) * trials < kFewestExpected ? "too few walks are lost"
                                                                       : "";
  }
};

double walks_in(const Sample& sample) {
  return static_cast<double>(sample.walks) * static_cast<double>(sample.runs);
}

/// Half the width of Student's interval as a share of the estimate, made wider for what the runs
/// have not shown. The estimate rests on so many independent `events`, and a few more of another
/// kind could well have come. So runs that tie claim no certainty.
double reach_of(const Sample& sample, double events, const IntervalLevel& level) {
  const double seen = level.student_t * sample.relative_error;
  const double unseen = -portable_log((1 - level.confidence) / 2) / events;
  return std::sqrt(seen * seen + unseen * unseen);
}

Band clipped(Probability estimate, double down, double up) {
  return {std::min<Probability>(estimate, 1.0) * std::max(0.0, 1 - down),
          std::min<Probability>(estimate * (1 + up), 1.0)};
}

/// With no survivor, it is as if that many plain walks had none.
Band band_at_zero(std::uint64_t independent_walks, const IntervalLevel& level) {
  return {0.0, confidence_interval({independent_walks, 0}, level.confidence).high};
}

/// For a count of walks of which up to `together` share their fate.
class DependentCountNoise : public NoiseModel {
 public:
  explicit DependentCountNoise(std::uint64_t together) : together_(together) {}

  [[nodiscard]] Band interval(const Sample& sample, const Case& problem,
                              const IntervalLevel& level) const override {
    if (problem.quantity().is_total()) return NoiseModel::interval(sample, problem, level);
    if (sample.estimate.is_zero())
      return band_at_zero((sample.walks + together_ - 1) / together_ * sample.runs, level);
    const double events =
        sample.estimate.to_double() * walks_in(sample) / static_cast<double>(together_);
    const double reach = reach_of(sample, events, level) + rounding(problem);
    return clipped(sample.estimate, reach, reach);
  }

  [[nodiscard]] std::optional<double> slope() const override { return -0.5; }

  [[nodiscard]] std::string_view why_not_normal(std::uint64_t walks,
                                                const ExactValue& truth) const override {
    return binomial_noise().why_not_normal(walks, truth);
  }

  [[nodiscard]] double heaviest_unseen_walk() const override { return 0; }

  [[nodiscard]] double rounding(const Case& /*problem*/) const override { return 0x1p-50; }

 private:
  std::uint64_t together_;
};

class StratifiedNoise final : public DependentCountNoise {
 public:
  StratifiedNoise() : DependentCountNoise(1) {}

  [[nodiscard]] std::optional<double> slope() const override { return -1; }

  /// Until a cell has walkers for each move, all of them are the remainder that is left to chance.
  [[nodiscard]] bool reaches_slope(std::uint64_t walks, const ExactValue& truth) const override {
    const Case& problem = truth.problem;
    const double states = sim_detail::with_stepper(problem.model, [&]<class S>() {
      return S::states_within(problem.model, problem.start, problem.steps());
    });
    return truth.survival * static_cast<double>(walks) >=
           2 * states * splitting_difficulty({problem.model, problem.start, 1});
  }
};

class WeightedNoise final : public NoiseModel {
 public:
  explicit WeightedNoise(double heaviest_unseen) : heaviest_unseen_(heaviest_unseen) {}

  [[nodiscard]] Band interval(const Sample& sample, const Case& problem,
                              const IntervalLevel& level) const override {
    if (problem.quantity().is_total()) return NoiseModel::interval(sample, problem, level);
    if (sample.estimate.is_zero()) return band_at_zero(sample.walks * sample.runs, level);
    const double size = size_of(sample);
    const double reach = reach_of(sample, size, level) + rounding(problem);
    // Weights are skewed: a sample that lacks the rare heavy ones is both low and too sure of it.
    return clipped(sample.estimate, reach, reach * (1 + kSkew / std::sqrt(size)));
  }

  [[nodiscard]] std::optional<double> effective_size(const Sample& sample) const override {
    return size_of(sample);
  }

  [[nodiscard]] std::optional<double> slope() const override { return -0.5; }

  [[nodiscard]] bool vouches_for(const Sample& sample, const Case& /*problem*/) const override {
    return sample.estimate.is_zero() || size_of(sample) >= kLeastEffectiveSize;
  }

  [[nodiscard]] double heaviest_unseen_walk() const override { return heaviest_unseen_; }

  [[nodiscard]] double rounding(const Case& problem) const override {
    return splitting_rounding(problem);
  }

 private:
  static constexpr double kSkew = 5;

  /// Kish's (sum of weights)^2 / (sum of squares). Without weights, the size at which independent
  /// ones would scatter as the runs do.
  static double size_of(const Sample& sample) {
    if (sample.estimate.is_zero()) return 0;
    const double walks = walks_in(sample);
    if (!sample.mean_square) return 1 / (sample.relative_error * sample.relative_error + 1 / walks);
    return walks *
           std::min(1.0, (sample.estimate * sample.estimate / *sample.mean_square).to_double());
  }

  double heaviest_unseen_;
};

}  // namespace

Sample Sample::of(Tally tally) { return {tally.walks, tally.estimate(), tally.survivors}; }

Sample Sample::of(const Replicates& runs, std::uint64_t walks) {
  const Probability mean = runs.mean();
  const bool has_spread = runs.count() > 1 && !mean.is_zero();
  return {.walks = walks,
          .estimate = mean,
          .runs = runs.count(),
          .relative_error = has_spread ? runs.relative_standard_error() : 0,
          .standard_error = runs.standard_error()};
}

Probability Undecided::width() const { return sim_detail::plus(below, above); }

Band Undecided::widened(Band band) const {
  if (band.low.is_finite()) band.low = below.is_finite() ? band.low - below : -HUGE_VAL;
  if (band.high.is_finite()) band.high = above.is_finite() ? band.high + above : HUGE_VAL;
  return band;
}

IntervalLevel::IntervalLevel(double promised, IntervalMethod for_counts, std::uint64_t runs)
    : confidence(promised), method(for_counts) {
  if (runs > 1) student_t = student_deviate((1 - confidence) / 2, runs - 1);
}

Band NoiseModel::interval(const Sample& sample, const Case& problem,
                          const IntervalLevel& level) const {
  // Below this, runs differ by no more than their rounding.
  constexpr double kTie = 0x1p-50;
  const Probability mean = sample.estimate;
  if (!mean.is_finite()) return {mean, mean};
  const bool is_total = problem.quantity().is_total();
  if (is_total && sample.standard_error > abs(mean) * kTie)
    return sim_detail::possible(sim_detail::around(sample, sample.standard_error * level.student_t),
                                problem);
  if (sample.relative_error > kTie && !is_total) {
    const double reach = level.student_t * sample.relative_error;
    return sim_detail::possible(sample.undecided.widened({mean * (1 - reach), mean * (1 + reach)}),
                                problem);
  }
  // Runs that all tie show only that other results are rare. Those could be any that a walk can
  // have.
  const double others = confidence_interval({sample.runs, 0}, level.confidence).high;
  const Probability rest = sim_detail::possible({mean, mean}, problem).low * (1 - others);
  const Undecided of_others{-problem.least() * others, problem.most() * others};
  return sim_detail::possible(sample.undecided.widened(of_others.widened({rest, rest})), problem);
}

const NoiseModel& replicate_noise() {
  static const NoiseModel model;
  return model;
}

const NoiseModel& binomial_noise() {
  static const BinomialNoise model;
  return model;
}

const NoiseModel& unguided_noise() {
  static const WeightedNoise model(1);
  return model;
}

const NoiseModel& guided_noise() {
  static const WeightedNoise model(0);
  return model;
}

const NoiseModel& paired_noise() {
  static const DependentCountNoise model(2);
  return model;
}

const NoiseModel& stratified_noise() {
  static const StratifiedNoise model;
  return model;
}

const NoiseModel& weighted_noise() {
  static const WeightedNoise model(HUGE_VAL);
  return model;
}

}  // namespace knightwalk
