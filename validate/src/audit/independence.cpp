#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "validate/src/audit/statistics.hpp"

namespace knightwalk::validate_detail {

namespace {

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

/// The replies that equal the one `lag` runs before them, each of which does with at most `chance`.
Independence::Repeats repeats_at(std::size_t lag, const RunSample& sample, double chance) {
  Independence::Repeats repeats;
  for (std::size_t i = lag; i < sample.values.size(); ++i) {
    const double earlier = sample.values[i - lag];
    const double error = std::abs(earlier - sample.truth()) - sample.slack();
    const bool is_right = earlier == 0 || sample.runs->replies[i - lag].estimate == 1.0 ||
                          error <= 1e-12 + 1 / (sample.walks() * sample.size());
    if (!sample.is_binomial() && is_right) continue;
    // A weighted run gives its usual value whenever it misses a rare kind of walk.
    const bool may_be_usual =
        !sample.is_binomial() && earlier <= 2 && error <= sample.share_of(2 / sample.walks());
    const bool is_repeat = sample.values[i] == earlier;
    repeats = {repeats.seen + (is_repeat ? 1 : 0), repeats.trials + 1,
               repeats.expected + (is_repeat && may_be_usual ? 1 : chance)};
  }
  return repeats;
}

}  // namespace

std::uint64_t common_divisor(const RunSample& sample) {
  return std::accumulate(sample.counts.begin(), sample.counts.end(), std::uint64_t{0},
                         std::gcd<std::uint64_t, std::uint64_t>);
}

Independence::Independence(const RunSample& sample) {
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
  // Replies of few digits tie so often that they have no ranks.
  return 2 * pairs[0] >= static_cast<double>(of_the_last.trials) &&
         kParts * chance_of_as_many(repeats.trials, repeats.trials, repeats.expected) <= alpha;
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

}  // namespace knightwalk::validate_detail
