#include <algorithm>

#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/detectable.hpp"

namespace knightwalk {

namespace {

Tally tally_in(const Sample& sample) { return {sample.walks, sample.survivors.value()}; }

class BinomialTest final : public AnswerTest {
 public:
  BinomialTest(double alpha, double tolerance)
      : alpha_(alpha), z_(normal_deviate(alpha / 2)), sensitivity_(alpha, tolerance) {}

  [[nodiscard]] double p_value(const Sample& sample, Band answer,
                               const ExactValue& truth) const override {
    // Enough walks can see the rounding of a correct solver.
    return binomial_p_value(tally_in(sample), answer.low * (1 - truth.rounding),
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
    const Interval ends = interval_with_tails(tally_in(sample), alpha_ / 2);
    return {ends.low, ends.high};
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

  [[nodiscard]] Band interval(const Sample& sample, const Problem& /*problem*/,
                              const IntervalLevel& level) const override {
    const Interval ends = confidence_interval(tally_in(sample), level.confidence, level.method);
    return {ends.low, ends.high};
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

}  // namespace

const NoiseModel& binomial_noise() {
  static const BinomialNoise model;
  return model;
}

}  // namespace knightwalk
