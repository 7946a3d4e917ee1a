#include <algorithm>
#include <cmath>

#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "validate/src/audit/statistics.hpp"

namespace knightwalk::validate_detail {

namespace {

/// Hall's (1992) transformation of Student's t, which removes the effect of skew on its tails.
struct SkewCorrection {
  /// The skewness of a run, over three times the root of the runs.
  double a = 0;

  [[nodiscard]] double operator()(double t) const {
    return t + a * t * t + a * a * t * t * t / 3 + a / 2;
  }
  [[nodiscard]] double inverse(double corrected) const {
    return std::abs(a) < 1e-9 ? corrected : (std::cbrt(1 + 3 * a * (corrected - a / 2)) - 1) / a;
  }
};

SkewCorrection skew_of(const RunSample& sample) {
  if (!(sample.variance > 0)) return {};
  double cubes = 0;
  for (const double value : sample.values)
    cubes += std::pow((value - sample.mean) / std::sqrt(sample.variance), 3);
  return {cubes / sample.size() / (3 * std::sqrt(sample.size()))};
}

/// What the interval of a lone run says of its standard error, on the side of the truth.
double error_by_interval(const RunSample& sample, double confidence) {
  const std::optional<Band>& interval = sample.runs->replies.front().interval;
  if (!interval) return 0;
  const double end = sample.share_of(sample.mean > sample.truth() ? interval->low : interval->high);
  return std::abs(end - sample.mean) /
         normal_deviate((1 - sample.runs->confidence.value_or(confidence)) / 2);
}

}  // namespace

Bias BiasTest::operator()(const RunSample& sample, double inflation) {
  if (sample.exact.is_zero())
    return {0, normal_deviate(alpha_ / 2), sample.mean > 0 ? 0.0 : 1.0, 0.0};
  return sample.is_binomial() ? of_counts(sample, inflation) : of_estimates(sample, inflation);
}

Bias BiasTest::of_counts(const RunSample& sample, double inflation) {
  Tally all = sample.tally();
  if (inflation > 1) {
    const double share = all.estimate();
    const double walks = std::ceil(static_cast<double>(all.walks) / inflation);
    all = {static_cast<std::uint64_t>(walks),
           static_cast<std::uint64_t>(std::round(share * walks))};
  }
  const double error = std::sqrt(sample.binomial_variance(1) * inflation / sample.size());
  const double slack = sample.slack();
  return {error > 0 ? std::copysign(std::max(0.0, std::abs(sample.mean - 1) - sample.rounding),
                                    sample.mean - 1) /
                          error
                    : 0,
          normal_deviate(alpha_ / 2),
          binomial_p_value(all, sample.exact * std::max(0.0, 1 - slack),
                           std::min<Probability>(sample.exact * (1 + slack), 1.0)),
          sensitivity_.detectable(sample.exact, all.walks) + 2 * slack};
}

// A spread shows only what the runs have seen. Walks of a kind that all of them may have missed
// could make up a deficit with weights of up to 1, or an excess by losing theirs.
Bias BiasTest::of_estimates(const RunSample& sample, double inflation) const {
  const double rarity = -std::log(alpha_ / 2) * inflation / (sample.walks() * sample.size());
  const double deficit = sample.share_of(rarity);
  // Where a whole run weighs less than one plain walk, its walks are taken to share that evenly.
  const double excess = sample.exact * sample.walks() >= 1.0 ? deficit : rarity * sample.mean;
  const double slack = sample.slack() + 1e-14;
  const Bias seen = by_spread(sample, inflation, slack);
  Bias bias = by_spread(sample, inflation, slack + (sample.mean < 1 ? deficit : excess));
  bias.may_be_unseen = seen.p_value <= alpha_ && bias.p_value > alpha_;
  // Where the allowance is too wide to pass, a bias that the spread would show never passes either.
  return seen.p_value > alpha_ && seen.detectable < HUGE_VAL && bias.detectable > resolve_ ? seen
                                                                                           : bias;
}

Bias BiasTest::by_spread(const RunSample& sample, double inflation, double slack) const {
  // A lone run's interval is taken to rest on the runs that estimate() makes by default.
  const bool is_alone = sample.values.size() == 1;
  const std::uint64_t degrees = is_alone ? 15 : sample.values.size() - 1;
  const double error =
      std::sqrt(inflation) * (is_alone ? error_by_interval(sample, confidence_)
                                       : std::sqrt(sample.variance / sample.size()));
  const double distance = std::max(0.0, std::abs(sample.mean - 1) - slack);
  const double limit = student_deviate(alpha_ / 2, degrees);
  if (!(error > 0)) {
    if (distance == 0) return {0, limit, 1, 2 * slack};
    // Runs that tie could be unbiased only through other results that make up the distance.
    const double others = std::min((sample.exact * distance).to_double(), 1.0);
    return {0, limit, std::max(std::pow(1 - others, sample.size() / inflation), kSmallestPValue),
            HUGE_VAL};
  }
  const SkewCorrection corrected = skew_of(sample);
  const double t = std::copysign(distance / error, sample.mean - 1);
  // Both forms must reject, since a skew from few runs is itself uncertain.
  const double weaker = std::min(std::abs(t), std::abs(corrected(std::clamp(t, -1e50, 1e50))));
  const double needed = std::max({limit, corrected.inverse(limit), -corrected.inverse(-limit)});
  // The true standard error is below this nine times in ten.
  const double largest_error =
      error * std::sqrt(static_cast<double>(degrees) /
                        chi_square_quantile(0.1, static_cast<double>(degrees)));
  const double reach = (needed + student_deviate(0.1, degrees)) * largest_error + 2 * slack;
  // A bias scales the runs' spread too.
  return {t, limit, std::max(student_tails(weaker, static_cast<double>(degrees)), kSmallestPValue),
          reach < sample.mean ? reach / (sample.mean - reach) : HUGE_VAL};
}

}  // namespace knightwalk::validate_detail
