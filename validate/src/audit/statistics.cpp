#include "validate/src/audit/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/coverage.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/subjects/replies.hpp"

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

/// The correlations and the two kinds of repeats share the test's level.
constexpr double kParts = Independence::kLags + 2;

/// Mid-ranks, with a mean of 0 and a mean square of 1, which no outlier can dominate. There are
/// none if most values tie, since a few runs would then decide the correlation.
std::vector<double> standard_ranks(const std::vector<double>& values,
                                   const std::vector<double>& sorted) {
  std::vector<double> ranks;
  double squares = 0;
  for (const double value : values) {
    const auto ties = std::equal_range(sorted.begin(), sorted.end(), value);
    if (2 * (ties.second - ties.first) > std::ssize(values)) return {};
    ranks.push_back(
        static_cast<double>((ties.first - sorted.begin()) - (sorted.end() - ties.second)));
    squares += ranks.back() * ranks.back() / static_cast<double>(values.size());
  }
  for (double& rank : ranks) rank /= std::sqrt(squares);
  return ranks;
}

/// The greatest chance that a run of independent walks gives any one reply.
double likeliest_reply(const RunSample& sample, std::size_t distinct) {
  const auto chance_of_the_mode = [&](double share) {
    const double p = std::min((sample.unit * share).to_double(), 1.0);
    if (p == 0 || p == 1) return 1.0;
    const auto mode = std::min(static_cast<std::uint64_t>((sample.walks() + 1) * p), sample.trials);
    const double variance = sample.walks() * p * (1 - p);
    return variance > 1e4 ? 0.4 / std::sqrt(variance) : binomial_mass(sample.trials, mode, mode, p);
  };
  // Rounding merges neighbouring counts. Threads that share a stream skip some, which is left to
  // the test of spread.
  const double merged =
      std::max(1 + 2 * (sample.unit * sample.rounding).to_double() * sample.walks(),
               distinct > 2 ? static_cast<double>(common_divisor(sample)) : 1);
  // The runs' own mean is tried too, so that a bias is not reported twice.
  return std::min(
      1.0, merged * std::max(chance_of_the_mode(sample.truth()), chance_of_the_mode(sample.mean)));
}

/// The same for a total. A walk's likeliest total lacks a chance of at least its variance over its
/// squared range, from which Kanter's inequality bounds the likeliest sum.
double likeliest_mean(const RunSample& sample) {
  const double chance = 1 / std::sqrt(1 + sample.telling_walks()) +
                        sample.rounding / std::sqrt(sample.plain_variance(sample.mean));
  return std::clamp(chance, sample.is_plain ? 0 : 0.5, 1.0);
}

/// The replies that equal the one `lag` runs before them, each of which does with at most `chance`.
Independence::Repeats repeats_at(std::size_t lag, const RunSample& sample, double chance) {
  Independence::Repeats repeats;
  for (std::size_t i = lag; i < sample.values.size(); ++i) {
    const double earlier = sample.values[i - lag];
    const double error = std::abs(earlier - sample.truth()) - sample.slack();
    const bool is_right = sample.total
                              ? error <= 0
                              : earlier == 0 || sample.runs->replies[i - lag].estimate == 1.0 ||
                                    error <= 1e-12 + 1 / (sample.walks() * sample.size());
    if (!sample.is_plain && is_right) continue;
    // A weighted run gives its usual value whenever it misses a rare kind of walk.
    const bool may_be_usual = !sample.is_plain && !sample.total && earlier <= 2 &&
                              error <= sample.share_of(2 / sample.walks());
    const bool is_repeat = sample.values[i] == earlier;
    repeats = {repeats.seen + (is_repeat ? 1 : 0), repeats.trials + 1,
               repeats.expected + (is_repeat && may_be_usual ? 1 : chance)};
  }
  return repeats;
}

}  // namespace

Bias BiasTest::operator()(const RunSample& sample, double inflation) {
  if (sample.is_null) return {0, normal_deviate(alpha_ / 2), sample.mean != 0 ? 0.0 : 1.0, 0.0};
  if (sample.total) return of_totals(sample, inflation);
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
  const double error = std::sqrt(sample.plain_variance(1) * inflation / sample.size());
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

// The runs' own spread lacks any rare long walk that none of them held. The exact variance does
// not.
Bias BiasTest::of_totals(const RunSample& sample, double inflation) const {
  TotalSpread spread = sample.total.value();
  spread.variance *= inflation;
  const double walks = sample.walks() * sample.size();
  const double distance = std::max(0.0, std::abs(sample.mean - sample.truth()) - sample.slack());
  const double error = std::sqrt(sample.plain_variance(sample.mean) * inflation / sample.size());
  const Probability reach = spread.reach(walks, alpha_);
  Bias bias{0, normal_deviate(alpha_ / 2), spread.p_value(walks, distance),
            reach + spread.reach(walks, 0.2) + 2 * sample.slack()};
  if (error > 0) {
    bias.z = std::copysign(distance / error, sample.mean - sample.truth());
    bias.z_limit = (reach / error).to_double();
  }
  if (sample.is_plain) return bias;
  // Another estimator may be noisier than plain walks, so its own spread must reject too.
  const Bias seen = by_spread(sample, inflation, sample.slack());
  const Probability detectable = std::max(bias.detectable, seen.detectable);
  if (seen.p_value > bias.p_value) bias = seen;
  bias.detectable = detectable;
  return bias;
}

Bias BiasTest::by_spread(const RunSample& sample, double inflation, double slack) const {
  // A lone run's interval is taken to rest on the runs that estimate() makes by default.
  const bool is_alone = sample.values.size() == 1;
  const std::uint64_t degrees = is_alone ? 15 : sample.values.size() - 1;
  const double error =
      std::sqrt(inflation) * (is_alone ? error_by_interval(sample, confidence_)
                                       : std::sqrt(sample.variance / sample.size()));
  const double distance = std::max(0.0, std::abs(sample.mean - sample.truth()) - slack);
  const double limit = student_deviate(alpha_ / 2, degrees);
  if (!(error > 0)) {
    if (distance == 0) return {0, limit, 1, 2 * slack};
    if (sample.total) return {0, limit, is_alone ? 1 : kSmallestPValue, HUGE_VAL};
    // Runs that tie could be unbiased only through other results that make up the distance.
    const double others = std::min((sample.exact * distance).to_double(), 1.0);
    return {0, limit, std::max(std::pow(1 - others, sample.size() / inflation), kSmallestPValue),
            HUGE_VAL};
  }
  const SkewCorrection corrected = skew_of(sample);
  const double t = std::copysign(distance / error, sample.mean - sample.truth());
  // Both forms must reject, since a skew from few runs is itself uncertain.
  const double weaker = std::min(std::abs(t), std::abs(corrected(std::clamp(t, -1e50, 1e50))));
  const double needed = std::max({limit, corrected.inverse(limit), -corrected.inverse(-limit)});
  // The true standard error is below this nine times in ten.
  const double largest_error =
      error * std::sqrt(static_cast<double>(degrees) /
                        chi_square_quantile(0.1, static_cast<double>(degrees)));
  const double reach = (needed + student_deviate(0.1, degrees)) * largest_error + 2 * slack;
  // A bias scales the runs' spread too. A total's mean may be 0, so its scale stands in.
  const double size = sample.total ? 1 : sample.mean;
  return {t, limit, std::max(student_tails(weaker, static_cast<double>(degrees)), kSmallestPValue),
          reach < size ? reach / (size - reach) : HUGE_VAL};
}

Spread::Spread(const RunSample& sample) : is_of_totals(sample.total.has_value()) {
  if (!sample.is_plain || sample.values.size() < 2) return;
  const double variance = sample.plain_variance(sample.mean);
  const double one_walk = sample.one_walk();
  const double count_variance = sample.telling_walks();
  // With fewer survivors or losses than this, the statistic is far from a chi-square. For a total
  // the number is a lower bound, and the variance is not estimated.
  if (!(count_variance >= (is_of_totals ? 1 : 5))) return;
  // Totals with another mean have another variance, which is not known.
  if (is_of_totals && std::abs(sample.mean - sample.truth()) - sample.slack() >
                          5 * std::sqrt(std::max(variance, sample.variance) / sample.size()))
    return;
  for (const double value : sample.values) {
    const double distance = std::abs(value - sample.mean);
    squares += distance * distance / variance;
    least_squares += std::pow(std::max(0.0, distance - sample.rounding), 2) / variance;
    most_squares += std::pow(distance + sample.rounding + one_walk / 2, 2) / variance;
  }
  degrees = sample.size() - 1;
  widened_degrees = degrees * (1 + 1 / count_variance);
}

void Spread::operator+=(const Spread& other) {
  squares += other.squares;
  least_squares += other.least_squares;
  most_squares += other.most_squares;
  degrees += other.degrees;
  widened_degrees += other.widened_degrees;
  is_of_totals = other.is_of_totals;
}

double Spread::p_value() const {
  // Satterthwaite's scaled chi-square has the statistic's mean and variance.
  const double scale = widened_degrees / degrees;
  return std::min({1.0, 2 * chi_square_above(least_squares / scale, degrees / scale),
                   2 * chi_square_below(most_squares / scale, degrees / scale)});
}

bool Spread::has_power(double alpha) const {
  // Rounding takes away from four times the variance what it took from this one.
  const double kept = squares > 0 ? least_squares / squares : 0;
  return chi_square_above(4 * std::sqrt(kept) * chi_square_quantile(0.1, degrees), degrees) <=
         alpha / 2;
}

std::string Spread::finding() const {
  return fmt::format("the runs' variance is {:.3g} +- {:.2g} times {}", ratio(),
                     ratio() * std::sqrt(2 / degrees),
                     is_of_totals ? "that of independent walks" : "the binomial one");
}

std::uint64_t common_divisor(const RunSample& sample) {
  return std::accumulate(sample.counts.begin(), sample.counts.end(), std::uint64_t{0},
                         std::gcd<std::uint64_t, std::uint64_t>);
}

Independence::Independence(const RunSample& sample) : is_of_totals(sample.total.has_value()) {
  const std::vector<double>& values = sample.values;
  if (values.size() < 2) return;
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const std::vector<double> ranks =
      sample.runs->is_in_order ? standard_ranks(values, sorted) : std::vector<double>();
  for (std::size_t lag = 1; lag <= kLags && 2 * lag < ranks.size(); ++lag) {
    // Two of a fixed set of ranks have a mean product of -1 / (runs - 1).
    for (std::size_t i = lag; i < ranks.size(); ++i)
      products[lag - 1] += ranks[i] * ranks[i - lag] + 1 / (sample.size() - 1);
    pairs[lag - 1] = static_cast<double>(ranks.size() - lag);
  }

  const std::size_t distinct = std::unique(sorted.begin(), sorted.end()) - sorted.begin();
  if (sample.total) {
    if (sample.runs->is_in_order && sample.plain_variance(sample.mean) > 0)
      of_the_last = repeats_at(1, sample, likeliest_mean(sample));
    return;
  }
  // Nothing is known of another estimator, but that it is unlikely to favour one wrong value.
  const double chance = sample.is_binomial() ? likeliest_reply(sample, distinct) : 0.5;
  if (chance > 0.99) return;
  if (sample.runs->is_in_order) of_the_last = repeats_at(1, sample, chance);
  if (!sample.is_binomial()) {
    // Without a bound on ties, only a period that divides this can be told from chance.
    if (sample.runs->is_in_order) of_any = repeats_at(32, sample, chance);
    return;
  }
  of_any = {values.size() - distinct, values.size() - 1};
  for (std::size_t i = 1; i < values.size(); ++i)
    of_any.expected += std::min(1.0, static_cast<double>(i) * chance);
}

void Independence::operator+=(const Independence& other) {
  is_of_totals = other.is_of_totals;
  for (std::size_t i = 0; i < kLags; ++i) {
    products[i] += other.products[i];
    pairs[i] += other.pairs[i];
  }
  for (const auto kind : {&Independence::of_the_last, &Independence::of_any}) {
    (this->*kind).seen += (other.*kind).seen;
    (this->*kind).trials += (other.*kind).trials;
    (this->*kind).expected += (other.*kind).expected;
  }
}

double Independence::Repeats::p_value() const { return chance_of_as_many(seen, trials, expected); }

std::optional<double> Independence::correlation(std::size_t lag) const {
  return pairs[lag - 1] > 0 ? std::optional(products[lag - 1] / pairs[lag - 1]) : std::nullopt;
}

double Independence::correlation_p_value(std::size_t lag) const {
  return normal_tails(correlation(lag).value_or(0) * std::sqrt(pairs[lag - 1]));
}

std::size_t Independence::strongest_lag() const {
  std::size_t strongest = 1;
  for (std::size_t lag = 2; lag <= kLags; ++lag) {
    if (correlation_p_value(lag) < correlation_p_value(strongest)) strongest = lag;
  }
  return strongest;
}

bool Independence::is_by_repeats() const {
  return std::min(of_the_last.p_value(), of_any.p_value()) <= correlation_p_value(strongest_lag());
}

double Independence::runs_worth_one() const {
  if (correlation(kLags).value_or(1) > 0.15) return HUGE_VAL;
  double factor = 1;
  for (std::size_t lag = 1; lag <= kLags; ++lag)
    factor += 3 * std::max(0.0, correlation(lag).value_or(0));
  for (const Repeats& repeats : {of_the_last, of_any}) {
    const double fresh = static_cast<double>(repeats.trials - repeats.seen) /
                         (static_cast<double>(repeats.trials) - repeats.expected);
    if (fresh < 1) factor /= fresh * fresh;
  }
  return factor;
}

double Independence::p_value() const {
  return std::min(1.0, kParts * std::min({correlation_p_value(strongest_lag()),
                                          of_the_last.p_value(), of_any.p_value()}));
}

bool Independence::has_power(double alpha) const {
  const Repeats& repeats = of_the_last.trials > 0 ? of_the_last : of_any;
  // The bound on a total's repeats is loose, but replies that mostly differ show enough.
  const bool is_varied = is_of_totals && repeats.trials >= 16 && 2 * repeats.seen < repeats.trials;
  // Replies of few digits tie so often that they have no ranks.
  return 2 * pairs[0] >= static_cast<double>(of_the_last.trials) &&
         (is_varied ||
          kParts * chance_of_as_many(repeats.trials, repeats.trials, repeats.expected) <= alpha);
}

std::string Independence::finding() const {
  const bool is_telling = p_value() < 0.01;
  if (of_the_last.trials == 0 ||
      (is_telling && is_by_repeats() && of_any.p_value() < of_the_last.p_value()))
    return fmt::format("{} of {} replies repeat an earlier one", grouped(of_any.seen),
                       grouped(of_any.trials));
  const std::size_t lag = is_telling ? strongest_lag() : 1;
  if (!correlation(lag) || (is_telling && is_by_repeats()))
    return fmt::format("{} of {} replies repeat the one before", grouped(of_the_last.seen),
                       grouped(of_the_last.trials));
  return fmt::format("{} have a correlation of {:.2f} +- {:.2g}",
                     lag == 1 ? "neighbouring seeds" : fmt::format("seeds that are {} apart", lag),
                     *correlation(lag), 1 / std::sqrt(pairs[lag - 1]));
}

Coverage::Coverage(const RunSample& sample, double usual_confidence) {
  // An interval from a sample's variance is in honest use, but needs many walks that tell.
  if (sample.total && !(sample.telling_walks() >= 2)) return;
  // Intervals are often printed to fewer digits than estimates are.
  ReplyDigits digits;
  for (const RunReply& reply : sample.runs->replies) {
    if (!reply.interval) continue;
    // A simulator that withholds the intervals that it doubts promises a rate among all its runs.
    intervals = sample.runs->replies.size();
    for (const Probability end : {reply.interval->low, reply.interval->high}) {
      if (sample.total ? end.is_finite() : end > 0.0 && end < 1.0) digits.add({end});
    }
  }
  if (intervals == 0) return;
  const double slack = sample.exact_error + sample.share_of(digits.rounding(sample.exact));
  for (const RunReply& reply : sample.runs->replies) {
    if (reply.interval && (sample.share_of(reply.interval->low) > sample.truth() + slack ||
                           sample.share_of(reply.interval->high) < sample.truth() - slack))
      ++missed;
    if (reply.interval && slack > std::sqrt(sample.variance) / 2 && sample.variance > 0) ++blurred;
  }

  // Wilson's interval is in honest use, though it misses somewhat more often than it promises, and
  // much more where few walks survive. So does a total's, where few walks carry the variance.
  const double confidence = sample.runs->confidence.value_or(usual_confidence);
  double allowed = 1.2 * (1 - confidence);
  const double p = std::min(sample.exact.to_double(), 1.0);
  if (sample.total) {
    allowed += 0.5 / sample.telling_walks();
  } else if (sample.walks() * p * (1 - p) < 200) {
    allowed = std::max(
        allowed, 1 - exact_coverage(sample.runs->walks, p, confidence, IntervalMethod::wilson));
  }
  promised_misses = (1 - confidence) * static_cast<double>(intervals);
  allowed_misses = std::min(allowed, 1.0) * static_cast<double>(intervals);
}

void Coverage::operator+=(const Coverage& other) {
  intervals += other.intervals;
  missed += other.missed;
  blurred += other.blurred;
  promised_misses += other.promised_misses;
  allowed_misses += other.allowed_misses;
}

double Coverage::p_value() const { return chance_of_as_many(missed, intervals, allowed_misses); }

bool Coverage::has_power(double alpha) const {
  const auto all = static_cast<double>(intervals);
  return 2 * blurred <= intervals &&
         chance_of_as_many(
             static_cast<std::uint64_t>(std::max(all / 2, (all + allowed_misses) / 2)), intervals,
             allowed_misses) <= alpha;
}

std::string Coverage::finding() const {
  return fmt::format("{} of {} miss, where they promise {:.3g}%", grouped(missed),
                     counted(intervals, "interval"),
                     100 * promised_misses / static_cast<double>(intervals));
}

}  // namespace knightwalk::validate_detail
