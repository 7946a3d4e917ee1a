#include <algorithm>
#include <cmath>

#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/stats/quantiles.hpp"

namespace knightwalk {

Sample Sample::of(Tally tally) { return {tally.walks, tally.estimate(), tally.survivors}; }

Sample Sample::of(const Replicates& runs, std::uint64_t walks) {
  const Probability mean = runs.mean();
  const bool has_spread = runs.count() > 1 && !mean.is_zero();
  return {walks, mean, std::nullopt, runs.count(), has_spread ? runs.relative_standard_error() : 0};
}

IntervalLevel::IntervalLevel(double promised, IntervalMethod for_counts, std::uint64_t runs)
    : confidence(promised), method(for_counts) {
  if (runs > 1) student_t = student_deviate((1 - confidence) / 2, runs - 1);
}

bool AnswerTest::surely_accepts(const Sample& /*sample*/, Band /*answer*/,
                                const ExactValue& /*truth*/) const {
  return false;
}

Band NoiseModel::interval(const Sample& sample, const Problem& /*problem*/,
                          const IntervalLevel& level) const {
  // Below this, runs differ by no more than their rounding.
  constexpr double kTie = 0x1p-50;
  const Probability mean = sample.estimate;
  if (sample.relative_error > kTie) {
    const double reach = level.student_t * sample.relative_error;
    return {std::min<Probability>(mean * std::max(0.0, 1 - reach), 1.0),
            std::min<Probability>(mean * (1 + reach), 1.0)};
  }
  // Runs that all tie show only that other results are rare. Those could lie anywhere from 0 to 1.
  const double others = confidence_interval({sample.runs, 0}, level.confidence).high;
  const Probability low = std::min<Probability>(mean, 1.0) * (1 - others);
  return {low, std::min<Probability>(low + others, 1.0)};
}

std::optional<double> NoiseModel::effective_size(const Sample& /*sample*/) const { return {}; }

bool NoiseModel::vouches_for(const Sample& /*sample*/, const Problem& /*problem*/) const {
  return true;
}

double NoiseModel::heaviest_unseen_walk() const { return counts_survivors() ? 0 : HUGE_VAL; }

bool NoiseModel::reaches_slope(std::uint64_t /*walks*/, const ExactValue& /*truth*/) const {
  return true;
}

std::unique_ptr<AnswerTest> NoiseModel::test(double /*alpha*/, double /*tolerance*/) const {
  return nullptr;
}

std::optional<Probability> NoiseModel::variance(const ExactValue& /*truth*/) const { return {}; }

std::optional<double> NoiseModel::variance_bound(const Problem& /*problem*/) const { return {}; }

std::uint64_t NoiseModel::least_walks(const Problem& /*problem*/) const { return 1; }

std::string_view NoiseModel::why_not_normal(std::uint64_t /*walks*/,
                                            const ExactValue& /*truth*/) const {
  return {};
}

double NoiseModel::rounding(const Problem& /*problem*/) const { return 0; }

const NoiseModel& replicate_noise() {
  static const NoiseModel model;
  return model;
}

}  // namespace knightwalk
