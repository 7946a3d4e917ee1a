/// The statistics of an audit's tests; docs/audit.md gives their formulas. Those of independent
/// cases add up, which pools their evidence.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/detectable.hpp"
#include "validate/src/audit/run_sample.hpp"

namespace knightwalk::validate_detail {

struct Bias {
  double z = 0;
  double z_limit = 0;
  double p_value = 1;
  Probability detectable{};
  /// Whether the mean is off by more than its spread, but by no more than unseen walks could be.
  bool may_be_unseen = false;
};

/// Tests the mean of one case at a time, each at level `alpha`.
class BiasTest {
 public:
  BiasTest(double alpha, const AuditOptions& options)
      : alpha_(alpha),
        confidence_(options.confidence),
        resolve_(options.resolve),
        sensitivity_(alpha, 0) {}

  /// `inflation` is how many times too small the usual variance of the mean may be.
  [[nodiscard]] Bias operator()(const RunSample& sample, double inflation);

 private:
  Bias of_counts(const RunSample& sample, double inflation);
  [[nodiscard]] Bias of_estimates(const RunSample& sample, double inflation) const;
  [[nodiscard]] Bias of_totals(const RunSample& sample, double inflation) const;
  /// A mean within `slack` of the truth counts as equal.
  [[nodiscard]] Bias by_spread(const RunSample& sample, double inflation, double slack) const;

  double alpha_;
  double confidence_;
  double resolve_;
  Sensitivity sensitivity_;
};

/// The index of dispersion of counts about their own mean, so that a bias is not reported twice.
/// For a total, the runs' variance over the exact one.
struct Spread {
  Spread() = default;
  explicit Spread(const RunSample& sample);
  void operator+=(const Spread& other);

  [[nodiscard]] bool applies() const { return degrees > 0; }
  [[nodiscard]] double p_value() const;
  /// Whether it would see four times the variance nine times in ten.
  [[nodiscard]] bool has_power(double alpha) const;
  [[nodiscard]] std::string finding() const;
  [[nodiscard]] double ratio() const { return squares / degrees; }

  double squares = 0;
  /// The least and the most that those could be, had the values not been rounded or whole.
  double least_squares = 0;
  double most_squares = 0;
  double degrees = 0;
  /// The degrees, each times the factor by which few survivors widen the statistic.
  double widened_degrees = 0;
  bool is_of_totals = false;
};

/// Correlation between the ranks of runs with nearby seeds, and replies that repeat too often.
struct Independence {
  static constexpr std::size_t kLags = 4;

  struct Repeats {
    std::uint64_t seen = 0;
    std::uint64_t trials = 0;
    /// An upper bound, for a correct simulator.
    double expected = 0;

    [[nodiscard]] double p_value() const;
  };

  Independence() = default;
  explicit Independence(const RunSample& sample);
  void operator+=(const Independence& other);

  [[nodiscard]] bool applies() const { return of_the_last.trials + of_any.trials > 0; }
  [[nodiscard]] double p_value() const;
  /// Whether it would see a simulator that always gives the same reply.
  [[nodiscard]] bool has_power(double alpha) const;
  [[nodiscard]] std::string finding() const;
  /// The correlation of runs whose seeds are `lag` apart, from 1.
  [[nodiscard]] std::optional<double> correlation(std::size_t lag = 1) const;
  [[nodiscard]] double correlation_p_value(std::size_t lag) const;
  [[nodiscard]] std::size_t strongest_lag() const;
  /// Roughly how many runs are worth only one, for a mean. It errs on the high side, and is
  /// infinite if the correlation reaches past the lags that are measured.
  [[nodiscard]] double runs_worth_one() const;
  /// Whether repeats speak more strongly against it than correlation does.
  [[nodiscard]] bool is_by_repeats() const;

  std::array<double, kLags> products{};
  std::array<double, kLags> pairs{};
  /// Replies that equal the one before them, and those that equal any earlier one.
  Repeats of_the_last;
  Repeats of_any;
  bool is_of_totals = false;
};

/// How often the simulator's own intervals miss.
struct Coverage {
  Coverage() = default;
  Coverage(const RunSample& sample, double usual_confidence);
  void operator+=(const Coverage& other);

  [[nodiscard]] bool applies() const { return intervals > 0; }
  [[nodiscard]] double p_value() const;
  /// Whether it would see intervals of which half miss.
  [[nodiscard]] bool has_power(double alpha) const;
  [[nodiscard]] std::string finding() const;

  std::uint64_t intervals = 0;
  std::uint64_t missed = 0;
  /// The intervals whose ends have too few digits to show much of their width.
  std::uint64_t blurred = 0;
  double promised_misses = 0;
  /// What intervals in honest use may miss.
  double allowed_misses = 0;
};

/// One of the tests that can pool its cases.
template <class Statistic>
struct Pooled {
  /// Cases that are not independent are tested one by one, and share `alpha`.
  template <class... Settings>
  Pooled(AuditTest test, std::span<const RunSample> samples, bool are_independent, double alpha,
         Settings... settings) {
    bool has_power = false;
    double tested = 0;
    for (const RunSample& sample : samples) {
      each.emplace_back(sample, settings...);
      p_values.push_back(each.back().applies() ? each.back().p_value() : 1);
      if (!each.back().applies()) continue;
      if (tested++ == 0 || p_values.back() < p_values[worst]) worst = each.size() - 1;
      judged += each.back();
    }
    if (tested == 0) return;
    for (const Statistic& one : each)
      has_power = has_power || (!are_independent && one.applies() && one.has_power(alpha / tested));
    if (are_independent) {
      has_power = judged.has_power(alpha);
    } else {
      judged = each[worst];
    }
    case_alpha = alpha / tested;
    const double p_value =
        std::clamp(judged.p_value() * (are_independent ? 1 : tested), kSmallestPValue, 1.0);
    const Outcome unrejected = has_power ? Outcome::pass : Outcome::inconclusive;
    result = {test, p_value <= alpha ? Outcome::fail : unrejected, p_value,
              (are_independent || tested == 1 ? "" : "in the worst case, ") + judged.finding()};
  }

  [[nodiscard]] bool fails() const { return result && result->outcome == Outcome::fail; }
  [[nodiscard]] bool rejects(std::size_t index) const {
    return fails() && (index == worst || p_values[index] <= case_alpha);
  }

  std::vector<Statistic> each;
  std::vector<double> p_values;
  std::size_t worst = 0;
  double case_alpha = 0;
  /// The sum, or the worst case's.
  Statistic judged;
  /// Nothing if the test applies to no case.
  std::optional<TestResult> result;
};

/// The greatest common divisor of the sample's counts.
[[nodiscard]] std::uint64_t common_divisor(const RunSample& sample);

}  // namespace knightwalk::validate_detail
