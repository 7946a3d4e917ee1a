#include "validate/src/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/distributions.hpp"

namespace knightwalk::validate_detail {

namespace {

constexpr double kSmallestTestAlpha = 1e-50;

double checked_test_alpha(const ValidateOptions& options, std::uint64_t cases) {
  const double share =
      options.alpha / static_cast<double>(cases) / static_cast<double>(options.budgets.size());
  if (share >= kSmallestTestAlpha && options.alpha < 1) return share;
  throw BadInput(
      fmt::format("alpha must lie below 1 and leave each case at least {}, which {} does not; the "
                  "usual value is 0.001",
                  kSmallestTestAlpha, options.alpha));
}

double checked_resolve(double resolve) {
  if (resolve > 0 && resolve < 1) return resolve;
  throw BadInput(fmt::format(
      "the error to resolve must lie between 0 and 1, not {}; write it as 0.01 or 1%", resolve));
}

/// For an estimator of which nothing is known but that its runs are unbiased and independent. It
/// rejects an answer only if two tests do.
///
/// One takes the walks as plain ones. By Bentkus (2004), no mean of independent values from 0 to 1
/// has tails more than e times as heavy as that. The other is Student's t over the runs, which
/// allows for an estimator that is noisier.
class ReplicateTest final : public AnswerTest {
 public:
  /// `plain` is the noise of plain walks.
  ReplicateTest(const NoiseModel& plain, double alpha, double tolerance, std::uint64_t runs)
      : plain_(plain.test(alpha / std::numbers::e, tolerance)),
        is_count_(plain.counts_survivors()),
        t_(student_deviate(alpha / 2, runs - 1)),
        t_of_power_(student_deviate(0.1, runs - 1)),
        tolerance_(tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    const Probability mean = sample.estimate;
    if (is_count_ && (answer.high.is_zero() || mean < 0.0)) return mean.is_zero() ? 1 : 0;
    const Probability gap =
        std::max(mean - answer.high, answer.low - mean) - truth.unit() * kRounding;
    if (gap <= 0.0) return 1;
    // A probability above 1 shows that some walks weigh more than plain ones.
    const double if_plain =
        is_count_ && mean > 1 + kRounding
            ? 0
            : std::numbers::e * plain_->p_value(as_plain(sample, mean < answer.low), answer, truth);
    if (sample.standard_error.is_zero()) return std::min(1.0, if_plain);
    const double by_spread =
        student_tails(std::min((gap / sample.standard_error).to_double(), 1e100),
                      static_cast<double>(sample.runs - 1));
    return std::clamp(std::max(if_plain, by_spread), kSmallestPValue, 1.0);
  }

  [[nodiscard]] Band accepted(const Sample& sample, const ExactValue& truth) const override {
    const Probability reach = sample.standard_error * t_;
    Band ends{sample.estimate - reach, sample.estimate + reach};
    if (is_count_)
      ends = {std::max<Probability>(ends.low, 0.0), std::min<Probability>(ends.high, 1.0)};
    return {std::min(ends.low, plain_->accepted(as_plain(sample, false), truth).low),
            std::max(ends.high, plain_->accepted(as_plain(sample, true), truth).high)};
  }

  /// By the plain walks alone.
  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth) override {
    const Probability one_walk = is_count_ ? 1 / static_cast<double>(walks) : 0;
    return plain_->detectable(walks, truth) + one_walk / truth.unit();
  }

  /// By the spread, which falls with the root of the walks.
  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth,
                                       const Evidence& seen) const {
    const double scale =
        std::sqrt(static_cast<double>(seen.tally.walks) / static_cast<double>(walks));
    const Probability error = seen.standard_error * scale / truth.unit();
    return (error * (t_ + t_of_power_) + 2 * kRounding + tolerance_) / (1 - tolerance_);
  }

 private:
  /// What a user's sum of many weights may lose.
  static constexpr double kRounding = 1e-9;

  [[nodiscard]] Sample as_plain(const Sample& sample, bool rounds_up) const {
    const std::uint64_t walks = sample.walks * sample.runs;
    if (!is_count_) return {walks, sample.estimate};
    const double count =
        std::clamp(sample.estimate.to_double(), 0.0, 1.0) * static_cast<double>(walks);
    const auto whole = static_cast<std::uint64_t>(rounds_up ? std::ceil(count) : count);
    return Sample::of({walks, std::min(whole, walks)});
  }

  std::unique_ptr<AnswerTest> plain_;
  bool is_count_;
  double t_;
  double t_of_power_;
  double tolerance_;
};

Sample sample_in(const Evidence& evidence) {
  Sample sample{.walks = evidence.tally.walks / evidence.replicates,
                .estimate = evidence.estimate,
                .runs = evidence.replicates,
                .undecided = evidence.undecided,
                .standard_error = evidence.standard_error};
  if (evidence.counts_survivors) sample.survivors = evidence.tally.survivors;
  return sample;
}

/// Whether the answer gives what a certain case must, and the simulation does not deny it.
bool is_as_certain(Band answer, const Sample& sample, const Truth& truth) {
  if (!answer.contains(truth.certain_value())) return false;
  if (truth.certainty == Certainty::always_lost) return sample.estimate.is_zero();
  // Plain walks may all miss the place where they would never end.
  if (truth.is_total()) return true;
  // The two shares of walks that were not lost are rounded.
  if (!sample.undecided.is_zero()) return sample.estimate + sample.undecided.above >= 1 - 0x1p-50;
  // A share of 1e18 walks can round to 1.
  return sample.estimate == 1.0 && sample.survivors.value_or(sample.walks) == sample.walks;
}

}  // namespace

Judge::Judge(const ValidateOptions& options, const std::vector<PlannedMethod>& methods,
             std::uint64_t cases)
    : methods_(&methods),
      sharpest_(sharpest_of(methods)),
      test_alpha_(checked_test_alpha(options, cases)),
      resolve_(checked_resolve(planned_resolve(options))),
      tolerance_(options.tolerance, options.abs_tolerance) {
  for (const PlannedMethod& method : methods) {
    const Estimator& estimator = *method.estimator;
    const auto test_by = [&](const NoiseModel& own, const NoiseModel& plain) {
      return method.runs > 1 ? std::make_unique<ReplicateTest>(plain, test_alpha_,
                                                               options.tolerance, method.runs)
                             : own.test(test_alpha_, options.tolerance);
    };
    tests_.push_back({test_by(*estimator.noise, binomial_noise()),
                      test_by(*estimator.serving(Reward::time()).noise, total_noise())});
    if (tests_.back().of_probabilities && tests_.back().of_totals) continue;
    throw BadInput(
        fmt::format("the variance of {} is not known beforehand, so it cannot judge a solver; "
                    "choose another method",
                    estimator.name));
  }
}

Band Judge::around(Probability value, Probability unit) const {
  if (!value.is_finite()) return {value, value};
  const Probability slack = unit * tolerance() + tolerance_.absolute();
  return {value - slack, value + slack};
}

std::optional<Band> Judge::band_of(Probability answer, const Truth& truth) const {
  if (truth.is_total()) {
    if (answer.is_finite() != truth.scale.is_finite()) return std::nullopt;
    return around(answer, truth.scale);
  }
  const double beyond = tolerance_.relative() + tolerance_.absolute();
  if (!(answer >= -beyond && answer <= 1 + beyond)) return std::nullopt;
  const Band band = tolerance_.around(std::clamp<Probability>(answer, 0.0, 1.0));
  return Band{std::max<Probability>(band.low, 0.0), std::min<Probability>(band.high, 1.0)};
}

double Judge::p_value(Probability answer, const Truth& truth, std::size_t method,
                      const Evidence& evidence) const {
  const std::optional<Band> band = band_of(answer, truth);
  if (!band) return 0;
  const Sample sample = sample_in(evidence);
  // Unbiased runs may scatter about 1.
  const bool scatters = sample.runs > 1 && truth.certain_value() == 1.0 && band->high == 1.0;
  if (truth.certainty != Certainty::uncertain && !scatters)
    return is_as_certain(*band, sample, truth) ? 1 : 0;
  if (!sample.estimate.is_finite()) return 0;
  return test_of(method, truth)
      .p_value(sample, truth.certainty == Certainty::uncertain ? *band : Band{1.0, 1.0}, truth);
}

bool Judge::surely_accepts(const Band& answer, const Truth& truth, std::size_t method,
                           const Sample& sample) const {
  if (truth.certainty != Certainty::uncertain) return is_as_certain(answer, sample, truth);
  return sample.estimate.is_finite() &&
         test_of(method, truth).surely_accepts(sample, answer, truth);
}

Probability undecided_share(const Evidence& evidence, const Truth& truth) {
  // Only walks that are found never to end bear out an infinite mean.
  if (!truth.survival.is_finite()) return evidence.estimate.is_finite() ? HUGE_VAL : 0;
  const Probability width = evidence.undecided.width();
  return width.is_finite() && truth.certainty == Certainty::uncertain ? width / truth.unit()
                                                                      : width;
}

Probability Judge::detectable(const Truth& truth, std::size_t method, std::uint64_t walks,
                              const Evidence* seen) {
  const Probability open = seen != nullptr ? undecided_share(*seen, truth) : 0.0;
  if (!open.is_finite()) return open;
  if (truth.certainty != Certainty::uncertain)
    return truth.certain_value() == 1.0 ? open + (tolerance() + tolerance_.absolute()) : open;
  if (truth.unit().is_zero()) {
    throw std::logic_error("the table gives 0 where a walk can survive");
  }
  AnswerTest& test = test_of(method, truth);
  Probability error = test.detectable(walks, truth);
  if (!error.is_finite()) return error;
  if (seen != nullptr && seen->replicates > 1)
    error =
        std::max(error, dynamic_cast<const ReplicateTest&>(test).detectable(walks, truth, *seen));
  if (tolerance_.absolute() == 0 && open.is_zero()) return error;
  return error + (Probability(tolerance_.absolute()) / truth.unit() + open) / (1 - tolerance());
}

void Judge::weigh(Probability answer, const Truth& truth, std::size_t method,
                  Evidence& evidence) const {
  if (evidence.is_missing()) return;
  evidence.p_value = p_value(answer, truth, method, evidence);
  if (evidence.p_value <= test_alpha_) {
    evidence.outcome = Outcome::fail;
  } else {
    evidence.outcome = evidence.detectable <= resolve_ ? Outcome::pass : Outcome::inconclusive;
  }
}

std::optional<std::uint64_t> Judge::walks_to_resolve(const Truth& truth, std::size_t method,
                                                     std::uint64_t least, std::uint64_t most,
                                                     const Evidence* seen) {
  std::uint64_t walks = least;
  while (detectable(truth, method, walks, seen) > resolve_) {
    if (walks >= most) return std::nullopt;
    walks = round_budget(2.6 * static_cast<double>(walks));  // 1, 2, 5, 10.
  }
  return walks;
}

Band Judge::accepted(const Truth& truth, std::size_t method, const Evidence& evidence) const {
  if (truth.certainty != Certainty::uncertain)
    return {truth.certain_value(), truth.certain_value()};
  if (!evidence.estimate.is_finite()) return {evidence.estimate, evidence.estimate};
  return test_of(method, truth).accepted(sample_in(evidence), truth);
}

}  // namespace knightwalk::validate_detail
