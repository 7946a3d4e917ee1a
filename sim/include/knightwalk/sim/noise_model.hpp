/// How an estimator's results scatter about the truth, and the intervals and tests that follow.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/stats/interval.hpp"
#include "knightwalk/stats/replicates.hpp"
#include "knightwalk/stats/tolerance.hpp"
#include "knightwalk/stats/total_spread.hpp"

namespace knightwalk {

/// How far below and above an estimate it could have come to lie, had no walk and no weight been
/// cut off. Neither is negative, and either may be infinite.
struct Undecided {
  Probability below{};
  Probability above{};

  [[nodiscard]] bool is_zero() const { return below.is_zero() && above.is_zero(); }
  [[nodiscard]] Probability width() const;
  [[nodiscard]] Band widened(Band band) const;
};

/// What an estimator found for one case.
struct Sample {
  /// Of one run.
  std::uint64_t walks = 0;
  /// Infinite for a total whose walks were found never to end.
  Probability estimate;
  /// Present if survivors were counted.
  std::optional<std::uint64_t> survivors{};
  std::uint64_t runs = 1;
  /// The standard error of the runs' mean, as a share of it; 0 for a single run or a mean of 0.
  double relative_error = 0;
  /// Of the walks' weights or totals, if they have any.
  std::optional<Probability> mean_square{};
  /// For a count, `above` is the share of the walks that were cut off. They are no survivors.
  Undecided undecided{};
  /// Of the runs' mean. Unlike the relative error, it serves a mean near 0.
  Probability standard_error{};
  /// For a total by splitting or mesh: the estimate of ExactValue::scale.
  Probability scale{};

  [[nodiscard]] static Sample of(Tally tally);
  [[nodiscard]] static Sample of(const Replicates& runs, std::uint64_t walks);
};

/// What an interval promises. Student's t is slow to compute, so keep one of these for many
/// samples.
struct IntervalLevel {
  IntervalLevel(double promised, IntervalMethod for_counts, std::uint64_t runs);

  double confidence;
  IntervalMethod method;
  /// For that number of runs; 0 for a single one.
  double student_t = 0;
};

/// What an exact solver knows of a case whose probability lies strictly between 0 and 1, or whose
/// total has a finite scale above 0.
struct ExactValue {
  Case problem;
  /// The probability, or the mean of a total.
  Probability survival;
  /// A bound on the relative error of `survival`.
  double rounding = 0;
  /// On the relative variance of a run of splitting, times its population. It is read only for a
  /// probability after a number of steps, and only if the noise model needs it.
  double variance_bound = 0;
  /// These two are read only for a total. They are those of exact/totals.hpp.
  Probability scale{};
  TotalSpread spread{};

  /// What every relative error and variance is a share of.
  [[nodiscard]] Probability unit() const {
    return problem.quantity().is_total() ? scale : survival;
  }
};

/// Tests answers against samples of one run, at a fixed level. It may cache, so it serves one
/// thread. All but detectable() give what a sample leaves undecided to the answer's benefit.
class AnswerTest {
 public:
  AnswerTest() = default;
  AnswerTest(const AnswerTest&) = delete;
  AnswerTest(AnswerTest&&) = delete;
  AnswerTest& operator=(const AnswerTest&) = delete;
  AnswerTest& operator=(AnswerTest&&) = delete;
  virtual ~AnswerTest() = default;

  /// At least the chance of a sample this far from the answer, which lies within `answer`.
  [[nodiscard]] virtual double p_value(const Sample& sample, Band answer,
                                       const ExactValue& truth) const = 0;
  /// A short cut for the usual case. It may be true only where p_value() is above the level.
  [[nodiscard]] virtual bool surely_accepts(const Sample& /*sample*/, Band /*answer*/,
                                            const ExactValue& /*truth*/) const {
    return false;
  }
  /// The answers that the sample does not reject.
  [[nodiscard]] virtual Band accepted(const Sample& sample, const ExactValue& truth) const = 0;
  /// The relative error that a run of `walks` rejects at least nine times in ten.
  [[nodiscard]] virtual Probability detectable(std::uint64_t walks, const ExactValue& truth) = 0;
};

/// The defaults assume only that runs are independent and unbiased, so a sample takes several.
class NoiseModel {
 public:
  NoiseModel() = default;
  NoiseModel(const NoiseModel&) = delete;
  NoiseModel(NoiseModel&&) = delete;
  NoiseModel& operator=(const NoiseModel&) = delete;
  NoiseModel& operator=(NoiseModel&&) = delete;
  virtual ~NoiseModel() = default;

  /// Whether a sample is one count of independent walks, rather than the mean of several runs.
  [[nodiscard]] virtual bool counts_survivors() const { return false; }
  /// Whether a sample's walks are a population that each run had in full, rather than its share.
  [[nodiscard]] virtual bool has_population() const { return false; }

  /// By default Student's t over the runs. It is widened by what is undecided.
  [[nodiscard]] virtual Band interval(const Sample& sample, const Case& problem,
                                      const IntervalLevel& level) const;

  /// How many walks of equal weight the sample is worth. By default that is not known.
  [[nodiscard]] virtual std::optional<double> effective_size(const Sample& /*sample*/) const {
    return {};
  }
  /// Whether the sample shows enough for its interval to be trusted. By default it does.
  [[nodiscard]] virtual bool vouches_for(const Sample& /*sample*/, const Case& /*problem*/) const {
    return true;
  }
  /// The most that a walk may weigh on a route that the sample lacks; 0 if the interval allows for
  /// such routes. Otherwise it is vouched for only once they are ruled out. By default there is no
  /// limit, unless survivors are counted.
  [[nodiscard]] virtual double heaviest_unseen_walk() const {
    return counts_survivors() ? 0 : HUGE_VAL;
  }
  /// Whether the interval of that case rests on the sample having missed no route that matters.
  [[nodiscard]] virtual bool may_miss_routes(const Case& /*problem*/) const {
    return heaviest_unseen_walk() > 0;
  }
  /// The power of the walks by which the error falls, if theory gives that and no variance().
  [[nodiscard]] virtual std::optional<double> slope() const { return {}; }
  /// Whether `walks` are enough for the error to fall by that power. By default they are.
  [[nodiscard]] virtual bool reaches_slope(std::uint64_t /*walks*/,
                                           const ExactValue& /*truth*/) const {
    return true;
  }

  /// A test at level `alpha` of answers with a relative `tolerance`. By default null, since a test
  /// at 1e-9 cannot rest on an estimated variance.
  [[nodiscard]] virtual std::unique_ptr<AnswerTest> test(double /*alpha*/,
                                                         double /*tolerance*/) const {
    return nullptr;
  }

  /// A run's relative variance times its walks, by theory. By default it is not known.
  [[nodiscard]] virtual std::optional<Probability> variance(const ExactValue& /*truth*/) const {
    return {};
  }
  /// A bound on that which needs no exact value. With one, a run is 0 only if no walk can survive.
  [[nodiscard]] virtual std::optional<double> variance_bound(const Case& /*problem*/) const {
    return {};
  }
  /// Whether variance() and the test read ExactValue::variance_bound, which takes a second table.
  [[nodiscard]] virtual bool needs_variance_table() const { return false; }

  /// The fewest walks of a run for which the interval and the test can be trusted.
  [[nodiscard]] virtual std::uint64_t least_walks(const Case& /*problem*/) const { return 1; }
  /// Why the error of a run of `walks` is far from normal; empty if no reason is known.
  [[nodiscard]] virtual std::string_view why_not_normal(std::uint64_t /*walks*/,
                                                        const ExactValue& /*truth*/) const {
    return {};
  }
  /// A bound on the relative rounding error of a run.
  [[nodiscard]] virtual double rounding(const Case& /*problem*/) const { return 0; }
};

/// Those defaults.
[[nodiscard]] const NoiseModel& replicate_noise();
/// For survivors among independent walks: exact intervals and tests.
[[nodiscard]] const NoiseModel& binomial_noise();
/// For the mean of independent walks' totals. It takes one run or several, with their mean square.
[[nodiscard]] const NoiseModel& total_noise();
/// For splitting and mesh, whose variance has a known bound.
[[nodiscard]] const NoiseModel& splitting_noise();
/// For survivors among pairs of walks.
[[nodiscard]] const NoiseModel& paired_noise();
/// For survivors among walkers that are dealt out to the moves.
[[nodiscard]] const NoiseModel& stratified_noise();
/// For estimates of which a few walks or runs may carry nearly all. It vouches for an interval from
/// kLeastEffectiveSize on.
[[nodiscard]] const NoiseModel& weighted_noise();
inline constexpr double kLeastEffectiveSize = 100;
/// The same for walks that weigh at most 1, of which enough can miss no route that matters.
[[nodiscard]] const NoiseModel& unguided_noise();
/// The same for walks whose guide has visited every route.
[[nodiscard]] const NoiseModel& guided_noise();

}  // namespace knightwalk
