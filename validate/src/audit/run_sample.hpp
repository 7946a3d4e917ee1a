#pragma once

#include <span>
#include <vector>

#include "knightwalk/exact/totals.hpp"
#include "knightwalk/validate/audit.hpp"

namespace knightwalk::validate_detail {

/// The runs of one case beside its exact value, as the tests read them. Values are shares of
/// `unit`, so that the smallest probability keeps its digits.
struct RunSample {
  const CaseRuns* runs = nullptr;
  Probability exact;
  /// A bound on the error of `exact`, as a share of `unit`.
  double exact_error = 0;
  /// The exact probability, or the scale of a total; or 1 if that is 0.
  Probability unit = 1.0;
  /// Whether every walk comes to 0.
  bool is_null = false;
  /// Present for a total: that of one walk, in shares of `unit`.
  std::optional<TotalSpread> total{};
  /// Whether a run is the mean of independent walks, so that its variance is known.
  bool is_plain = false;
  std::vector<double> values{};
  double mean = 0;
  /// With the divisor one less than the runs; 0 for a single one.
  double variance = 0;
  /// How far printing may have moved a value.
  double rounding = 0;
  /// The survivors of each run, if they count independent walks. Otherwise it is empty.
  std::vector<std::uint64_t> counts{};
  /// The walks that those are out of. A simulator may round down those that it is told.
  std::uint64_t trials = 0;
  /// Whether they were taken for counts only because the estimates have too few digits to tell.
  bool may_be_weighted = false;

  [[nodiscard]] bool is_binomial() const { return !counts.empty(); }
  [[nodiscard]] double size() const { return static_cast<double>(values.size()); }
  [[nodiscard]] double walks() const { return static_cast<double>(trials); }
  /// The exact value as a share of `unit`, and how far from it a value counts as equal.
  [[nodiscard]] double truth() const { return share_of(exact); }
  [[nodiscard]] double slack() const { return rounding + (is_null ? 0 : exact_error); }
  /// The mean, as a probability or a total.
  [[nodiscard]] Probability estimate() const;
  /// The sum of the counts.
  [[nodiscard]] Tally tally() const;
  /// The variance of one run of independent walks whose mean is `share`.
  [[nodiscard]] double plain_variance(double share) const;
  /// The most that one walk adds to a run's value; for a total, but for walks that are too rare to
  /// bear on the variance.
  [[nodiscard]] double one_walk() const;
  /// That variance in squares of one_walk(). Only if this is large is a run's value nearly normal.
  [[nodiscard]] double telling_walks() const;
  [[nodiscard]] double share_of(Probability value) const;
};

struct ExactCase {
  Probability value;
  /// As a share of the value, or of a total's scale.
  double error = 0;
  std::optional<Total> total{};
};

/// One for each case, all of whose estimates must be possible. The runs must outlive them.
[[nodiscard]] std::vector<RunSample> samples_of(std::span<const CaseRuns> cases,
                                                std::span<const ExactCase> exact, bool dependent);

}  // namespace knightwalk::validate_detail
