#include "knightwalk/stats/interval.hpp"

#include <cmath>
#include <numbers>

#include "knightwalk/stats/distributions.hpp"
#include "support/binomial.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {

namespace {

using enum IntervalMethod;

void expect_ends(IntervalMethod method, Tally tally, double confidence, Interval expected) {
  const Interval ends = confidence_interval(tally, confidence, method);
  EXPECT_NEAR(ends.low, expected.low, 1e-12 * expected.low) << tally.walks;
  EXPECT_NEAR(ends.high, expected.high, 1e-12 * expected.high) << tally.walks;
}

/// The worst chance, over many probabilities, that the 95% interval of 60 walks holds the truth.
double worst_coverage(IntervalMethod method) {
  constexpr std::uint64_t kWalks = 60;
  std::vector<Interval> intervals;
  for (std::uint64_t survivors = 0; survivors <= kWalks; ++survivors) {
    intervals.push_back(confidence_interval({kWalks, survivors}, 0.95, method));
  }
  double worst = 1;
  for (int step = 1; step < 2000; ++step) {
    const double p = step / 2000.0;
    double coverage = 0;
    for (std::uint64_t survivors = 0; survivors <= kWalks; ++survivors) {
      if (intervals[survivors].contains(p)) coverage += chance_of({kWalks, survivors}, p);
    }
    worst = std::min(worst, coverage);
  }
  return worst;
}

// From R's binom and stats packages.
TEST(Interval, AgreesWithR) {
  expect_ends(clopper_pearson, {100, 20}, 0.95, {0.1266555521019559, 0.2918426890886281});
  expect_ends(wilson, {20, 18}, 0.95, {0.6989663547715128, 0.972133518786232});
  expect_ends(agresti_coull, {200, 4}, 0.95, {0.005991954548218395, 0.0520995587739575});
  expect_ends(jeffreys, {20, 18}, 0.95, {0.716146742695748, 0.97862751197755});
  expect_ends(wald, {20, 18}, 0.95, {0.768521618913513, 1});
}

// Computed with mpmath.
TEST(Interval, IsRightForHugeCounts) {
  constexpr std::uint64_t kTrillion = 1'000'000'000'000;
  constexpr std::uint64_t kMost = 1'000'000 * kTrillion;
  expect_ends(clopper_pearson, {kMost, 0}, 0.99, {0, 5.2983173665480366634e-18});
  expect_ends(clopper_pearson, {kMost, 17'000 * kTrillion}, 0.95,
              {0.016999999746633431768, 0.017000000253366571028});
  expect_ends(clopper_pearson, {1000 * kTrillion, 17}, 0.95,
              {9.9031264696073177684e-15, 2.7218646815906472058e-14});
  expect_ends(wilson, {kMost, 1}, 0.95, {1.7652455493515291869e-19, 5.6649342657589730172e-18});
  expect_ends(jeffreys, {kTrillion, 17}, 0.95,
              {1.028468831540444325e-11, 2.6601674270893886779e-11});
}

TEST(Interval, HasWidthAndHoldsTheEstimateAtAnyCount) {
  for_all([] {
    const auto walks = static_cast<std::uint64_t>(any_magnitude(1, 1e18));
    const auto few = std::min(walks, static_cast<std::uint64_t>(any_magnitude(0.1, 1e18)));
    const Tally tally{walks, any_between(0, 1) == 0 ? few : walks - few};
    for (const auto method : {clopper_pearson, wilson, agresti_coull, jeffreys}) {
      const Interval narrow = confidence_interval(tally, 0.9, method);
      const Interval wide = confidence_interval(tally, 0.999, method);
      const double estimate = tally.estimate();
      const bool nested = 0 <= wide.low && wide.low <= narrow.low && narrow.low < narrow.high &&
                          narrow.high <= wide.high && wide.high <= 1;
      if (!nested || wide.low > estimate * (1 + 1e-15) || wide.high < estimate * (1 - 1e-15)) {
        return false;
      }
    }
    return true;
  });
}

TEST(Interval, OnlyClopperPearsonKeepsItsPromiseEverywhere) {
  EXPECT_GE(worst_coverage(clopper_pearson), 0.95);
  EXPECT_LT(worst_coverage(wilson), 0.9);
  EXPECT_LT(worst_coverage(wald), 0.1);
}

// With one and two degrees of freedom the quantile has a closed form.
TEST(Interval, OfStudentHasItsKnownWidths) {
  EXPECT_NEAR(student_deviate(0.025, 1), std::tan(0.475 * std::numbers::pi), 1e-12);
  EXPECT_NEAR(student_deviate(0.3, 2), 0.4 / std::sqrt(2 * 0.3 * 0.7), 1e-13);
  EXPECT_NEAR(student_deviate(1e-9, 999'999), normal_deviate(1e-9), 1e-4);
}

TEST(Interval, KnowsNothingWithoutWalks) {
  for (const auto& method : kIntervalMethods) expect_ends(method.value, {}, 0.95, {0, 1});
  EXPECT_THAT(refusal([] { return confidence_interval({1, 2}); }), HasSubstr("cannot have"));
  EXPECT_THAT(refusal([] { return confidence_interval({2, 1}, 95); }), HasSubstr("0.95 or 95%"));
}

}  // namespace
}  // namespace knightwalk::test
