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
  ReplicateTest(double alpha, double tolerance, std::uint64_t runs)
      : plain_(binomial_noise().test(alpha / std::numbers::e, tolerance)),
        t_(student_deviate(alpha / 2, runs - 1)),
        t_of_power_(student_deviate(0.1, runs - 1)),
        tolerance_(tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    const Probability mean = sample.estimate;
    if (answer.high.is_zero() || !(mean >= 0.0 && mean < HUGE_VAL)) return mean.is_zero() ? 1 : 0;
    const Band band{answer.low * (1 - kRounding), answer.high * (1 + kRounding)};
    if (band.contains(mean)) return 1;
    const bool is_above = mean > band.high;
    // A mean above 1 shows that some walks weigh more than plain ones.
    const double as_plain =
        mean > 1 + kRounding
            ? 0
            : std::numbers::e * plain_->p_value(as_count(sample, !is_above), answer, truth);
    if (sample.relative_error == 0) return std::min(1.0, as_plain);
    const double t = std::abs(1 - ((is_above ? band.high : band.low) / mean).to_double()) /
                     sample.relative_error;
    const double by_spread =
        student_tails(std::min(t, 1e100), static_cast<double>(sample.runs - 1));
    return std::clamp(std::max(as_plain, by_spread), kSmallestPValue, 1.0);
  }

  [[nodiscard]] Band accepted(const Sample& sample, const ExactValue& truth) const override {
    const double reach = t_ * sample.relative_error;
    const Probability low = sample.estimate * std::max(0.0, 1 - reach);
    const Probability high = std::min<Probability>(sample.estimate * (1 + reach), 1.0);
    return {std::min(low, plain_->accepted(as_count(sample, false), truth).low),
            std::max(high, plain_->accepted(as_count(sample, true), truth).high)};
  }

  /// By the plain walks alone.
  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth) override {
    return plain_->detectable(walks, truth) +
           Probability(1 / static_cast<double>(walks)) / truth.survival;
  }

  /// By the spread, which falls with the root of the walks.
  [[nodiscard]] Probability detectable(std::uint64_t walks, const ExactValue& truth,
                                       const Evidence& seen) const {
    const double scale =
        std::sqrt(static_cast<double>(seen.tally.walks) / static_cast<double>(walks));
    const Probability error = seen.estimate * (seen.relative_error * scale) / truth.survival;
    return (error * (t_ + t_of_power_) + 2 * kRounding + tolerance_) / (1 - tolerance_);
  }

 private:
  /// What a user's sum of many weights may lose.
  static constexpr double kRounding = 1e-9;

  static Sample as_count(const Sample& sample, bool rounds_up) {
    const std::uint64_t walks = sample.walks * sample.runs;
    const double count =
        std::clamp(sample.estimate.to_double(), 0.0, 1.0) * static_cast<double>(walks);
    const auto whole = static_cast<std::uint64_t>(rounds_up ? std::ceil(count) : count);
    return Sample::of({walks, std::min(whole, walks)});
  }

  std::unique_ptr<AnswerTest> plain_;
  double t_;
  double t_of_power_;
  double tolerance_;
};

Sample sample_in(const Evidence& evidence, const Estimator& estimator) {
  if (estimator.counts_survivors()) return Sample::of(evidence.tally);
  return {evidence.tally.walks / evidence.replicates, evidence.estimate, std::nullopt,
          evidence.replicates, evidence.relative_error};
}

/// Whether the answer and the simulation both give what a certain case must.
bool is_as_certain(Band answer, const Sample& sample, Certainty certainty) {
  if (certainty == Certainty::always_lost) return answer.low.is_zero() && sample.estimate.is_zero();
  // A share of 1e18 walks can round to 1.
  return answer.high == 1.0 && sample.estimate == 1.0 &&
         sample.survivors.value_or(sample.walks) == sample.walks;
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
    tests_.push_back(method.runs > 1 ? std::make_unique<ReplicateTest>(
                                           test_alpha_, options.tolerance, method.runs)
                                     : estimator.noise->test(test_alpha_, options.tolerance));
    if (tests_.back()) continue;
    throw BadInput(
        fmt::format("the variance of {} is not known beforehand, so it cannot judge a solver; "
                    "choose another method",
                    estimator.name));
  }
}

std::optional<Band> Judge::band_of(Probability answer) const {
  const double beyond = tolerance_.relative() + tolerance_.absolute();
  if (!(answer >= -beyond && answer <= 1 + beyond)) return std::nullopt;
  const Band band = tolerance_.around(std::clamp<Probability>(answer, 0.0, 1.0));
  return Band{std::max<Probability>(band.low, 0.0), std::min<Probability>(band.high, 1.0)};
}

double Judge::p_value(Probability answer, const Truth& truth, std::size_t method,
                      const Evidence& evidence) const {
  const std::optional<Band> band = band_of(answer);
  if (!band) return 0;
  const Sample sample = sample_in(evidence, *methods()[method].estimator);
  if (truth.certainty == Certainty::uncertain) return tests_[method]->p_value(sample, *band, truth);
  // Unbiased runs may scatter about 1.
  if (sample.runs > 1 && truth.certainty == Certainty::always_survives && band->high == 1.0)
    return tests_[method]->p_value(sample, {1.0, 1.0}, truth);
  return is_as_certain(*band, sample, truth.certainty) ? 1 : 0;
}

bool Judge::surely_accepts(const Band& answer, const Truth& truth, std::size_t method,
                           const Sample& sample) const {
  if (truth.certainty != Certainty::uncertain)
    return is_as_certain(answer, sample, truth.certainty);
  return tests_[method]->surely_accepts(sample, answer, truth);
}

Probability Judge::detectable(const Truth& truth, std::size_t method, std::uint64_t walks,
                              const Evidence* seen) {
  if (truth.certainty == Certainty::always_lost) return 0.0;
  if (truth.certainty == Certainty::always_survives) return tolerance() + tolerance_.absolute();
  if (truth.survival.is_zero()) {
    throw std::logic_error("the table gives 0 where a walk can survive");
  }
  Probability error = tests_[method]->detectable(walks, truth);
  if (seen != nullptr && seen->replicates > 1) {
    const auto& test = dynamic_cast<const ReplicateTest&>(*tests_[method]);
    error = std::max(error, test.detectable(walks, truth, *seen));
  }
  if (tolerance_.absolute() == 0) return error;
  return error + Probability(tolerance_.absolute() / (1 - tolerance())) / truth.survival;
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

bool Judge::is_within_tolerance(Probability answer, Probability of) const {
  return tolerance_.around(of).contains(answer);
}

Band Judge::accepted(const Truth& truth, std::size_t method, const Evidence& evidence) const {
  if (truth.certainty == Certainty::always_lost) return {0.0, 0.0};
  if (truth.certainty == Certainty::always_survives) return {1.0, 1.0};
  return tests_[method]->accepted(sample_in(evidence, *methods()[method].estimator), truth);
}

}  // namespace knightwalk::validate_detail
