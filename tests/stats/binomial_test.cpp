#include "knightwalk/stats/binomial_p_value.hpp"

#include <gtest/gtest.h>

#include "knightwalk/stats/detectable.hpp"
#include "support/binomial.hpp"
#include "support/property.hpp"

namespace knightwalk::test {

namespace {

/// The chance that walks which survive with chance `truth` reject `answer`.
double power(double truth, double answer, std::uint64_t walks, double alpha) {
  const double mean = truth * static_cast<double>(walks);
  const double reach = 10 + 7 * std::sqrt(mean * (1 - truth));
  double chance = 0;
  for (auto survivors = static_cast<std::uint64_t>(std::max(0.0, mean - reach));
       survivors <= walks && static_cast<double>(survivors) < mean + reach; ++survivors) {
    if (binomial_p_value({walks, survivors}, answer, answer) <= alpha) {
      chance += chance_of({walks, survivors}, truth);
    }
  }
  return chance;
}

TEST(BinomialTest, IsTwiceTheSummedTail) {
  for_all([] {
    const auto walks = static_cast<std::uint64_t>(any_magnitude(10, 1e8));
    const double small = any_magnitude(1e-7, 0.5);
    const double p = any_between(0, 1) == 0 ? small : 1 - small;
    const double mean = p * static_cast<double>(walks);
    const double count = mean + static_cast<double>(any_between(-8, 8)) * std::sqrt(mean * (1 - p));
    const Tally tally{
        walks, static_cast<std::uint64_t>(std::clamp(count, 0.0, static_cast<double>(walks)))};
    const double expected = std::min(1.0, 2 * chance_of_tail(tally, p));
    return std::abs(binomial_p_value(tally, p, p) - expected) <= 1e-4 * expected;
  });
}

TEST(BinomialTest, MeetsItsLimitsAtTheMostWalks) {
  constexpr std::uint64_t kWalks = 1'000'000'000'000'000'000;
  EXPECT_NEAR(binomial_p_value({kWalks, 0}, 1e-17, 1e-17), 2 * std::exp(-10), 1e-10);
  // Three standard deviations above a half.
  EXPECT_NEAR(binomial_p_value({kWalks, kWalks / 2 + 1'500'000'000}, 0.5, 0.5), 0.0026998, 1e-7);
}

TEST(BinomialTest, GivesZeroOnlyToTheImpossible) {
  const Probability tiny = Probability::scaled(1, -5000);
  EXPECT_EQ(binomial_p_value({10, 1}, 0.0, 0.0), 0);
  EXPECT_EQ(binomial_p_value({10, 9}, 1.0, 1.0), 0);
  EXPECT_EQ(binomial_p_value({10, 1}, tiny, tiny), kSmallestPValue);
  EXPECT_EQ(binomial_p_value({10, 0}, tiny, tiny), 1);
  EXPECT_EQ(binomial_p_value({1'000'000, 500'000}, 0.4, 0.6), 1);
}

TEST(BinomialTest, RejectsTheTruthNoMoreOftenThanAlpha) {
  for_all([] {
    const double p = any_magnitude(1e-5, 0.999);
    const double alpha = any_magnitude(1e-6, 0.1);
    return power(p, p, static_cast<std::uint64_t>(any_magnitude(1, 2e4)), alpha) <= alpha;
  });
}

TEST(Detectable, IsRejectedNineTimesInTenAndHalfOfItIsNot) {
  for_all([] {
    const double p = any_magnitude(1e-4, 0.4);
    const auto walks = static_cast<std::uint64_t>(any_magnitude(60, 5000) / p);
    const double alpha = any_magnitude(1e-10, 1e-3);
    const double error = Sensitivity(alpha, 0).detectable(p, walks).to_double();
    const auto weaker_power = [&](double size) {
      return std::min(power(p, std::min(1.0, p * (1 + size)), walks, alpha),
                      power(p, std::max(0.0, p * (1 - size)), walks, alpha));
    };
    return weaker_power(error) >= 0.895 && weaker_power(error / 2) < 0.5;
  });
}

TEST(Detectable, IsHugeWhereNoWalkSurvives) {
  EXPECT_GT(Sensitivity(1e-3, 0).detectable(1e-13, 1'000'000), 1e7);
  EXPECT_GT(Sensitivity(1e-3, 0).detectable(Probability::scaled(1, -5000), 1'000'000), 1e300);
}

}  // namespace
}  // namespace knightwalk::test
