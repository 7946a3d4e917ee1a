/// Two-sided confidence intervals for the survival probability behind a tally.
#pragma once

#include <array>

#include "knightwalk/base/named.hpp"
#include "knightwalk/stats/tally.hpp"

namespace knightwalk {

enum class IntervalMethod {
  /// The only one that never covers less often than it promises.
  clopper_pearson,
  /// The score interval, without continuity correction. Weak at one or two survivors.
  wilson,
  /// Wald's formula after adding z^2 / 2 survivors and as many losses.
  agresti_coull,
  /// The equal-tailed posterior interval under a Beta(1/2, 1/2) prior.
  jeffreys,
  /// For comparison only: it has no width when no walk survives, or every walk does.
  wald,
};

inline constexpr std::array<Named<IntervalMethod>, 5> kIntervalMethods{
    {{"clopper-pearson", IntervalMethod::clopper_pearson},
     {"wilson", IntervalMethod::wilson},
     {"agresti-coull", IntervalMethod::agresti_coull},
     {"jeffreys", IntervalMethod::jeffreys},
     {"wald", IntervalMethod::wald}}};

struct Interval {
  double low = 0;
  double high = 1;
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
};

/// Good to 12 digits for up to 1e18 walks, and clipped to [0, 1]. The low end is exactly 0 if no
/// walk survived, and the high end exactly 1 if all did. Without walks it is [0, 1].
///
/// Throws std::invalid_argument for more survivors than walks, or a bad confidence.
[[nodiscard]] Interval confidence_interval(Tally tally, double confidence = 0.95,
                                           IntervalMethod method = IntervalMethod::clopper_pearson);

/// The same, from the chance of missing on each side, for levels too near 1 to write as a double.
[[nodiscard]] Interval interval_with_tails(Tally tally, double tail,
                                           IntervalMethod method = IntervalMethod::clopper_pearson);

/// Throws std::invalid_argument unless `confidence` lies from 1e-6 to 1 - 1e-12.
void require_confidence(double confidence);

}  // namespace knightwalk
