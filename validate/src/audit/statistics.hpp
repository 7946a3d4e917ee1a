/// The statistics of an audit's tests; docs/audit.md gives their formulas. Those of independent
/// cases add up, which pools their evidence.
#pragma once

#include <array>
#include <cstdint>
#include <string>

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
  /// A mean within `slack` of the truth counts as equal.
  [[nodiscard]] Bias by_spread(const RunSample& sample, double inflation, double slack) const;

  double alpha_;
  double confidence_;
  double resolve_;
  Sensitivity sensitivity_;
};

/// The index of dispersion of counts about their own mean, so that a bias is not reported twice.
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
  /// Of seeds that are `lag` apart, from 1.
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
  /// Those whose ends have too few digits to show much of their width.
  std::uint64_t blurred = 0;
  double promised_misses = 0;
  /// What intervals in honest use may miss.
  double allowed_misses = 0;
};

/// The greatest common divisor of the sample's counts.
[[nodiscard]] std::uint64_t common_divisor(const RunSample& sample);

}  // namespace knightwalk::validate_detail
