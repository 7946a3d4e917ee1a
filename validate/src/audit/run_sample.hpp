#pragma once

#include <span>
#include <vector>

#include "knightwalk/validate/audit.hpp"

namespace knightwalk::validate_detail {

/// The runs of one case beside its exact value, as the tests read them. Values are shares of
/// `unit`, so that the smallest probability keeps its digits.
struct RunSample {
  const CaseRuns* runs = nullptr;
  Probability exact;
  /// A bound on the relative error of `exact`.
  double exact_error = 0;
  /// The exact value, or 1 if that is 0.
  Probability unit = 1.0;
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
  [[nodiscard]] double truth() const { return exact.is_zero() ? 0 : 1; }
  [[nodiscard]] double slack() const { return rounding + exact_error * truth(); }
  /// The mean, as a probability.
  [[nodiscard]] Probability estimate() const;
  /// The sum of the counts.
  [[nodiscard]] Tally tally() const;
  /// The variance of one run of independent walks whose mean is `share`.
  [[nodiscard]] double binomial_variance(double share) const;
  [[nodiscard]] double share_of(Probability value) const;
};

struct ExactCase {
  Probability value;
  double error = 0;
};

/// One for each case, all of whose estimates must be possible. The runs must outlive them.
[[nodiscard]] std::vector<RunSample> samples_of(std::span<const CaseRuns> cases,
                                                std::span<const ExactCase> exact, bool dependent);

}  // namespace knightwalk::validate_detail
