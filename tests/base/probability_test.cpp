#include "knightwalk/base/probability.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "support/property.hpp"

namespace knightwalk::test {
namespace {

TEST(Probability, RoundsAsADoubleDoesAtEveryScale) {
  for_all([] {
    const double a = any_magnitude(1e-150, 1);
    const double b = a * any_magnitude(1e-20, 1e20);
    const std::int64_t shift = -any_between(0, 100'000);
    const auto tiny = [&](double value) { return Probability::scaled(value, shift); };
    return tiny(a) + tiny(b) == tiny(a + b) && tiny(a) * 0.3 == tiny(a * 0.3) &&
           tiny(a) / tiny(b) == Probability(a / b) && (tiny(a) < tiny(b)) == (a < b);
  });
}

TEST(Probability, StaysPositiveWhereADoubleUnderflows) {
  Probability value = 1.0;
  for (int step = 0; step < 1000; ++step) value *= 0.25;
  EXPECT_EQ(value, Probability::scaled(1, -2000));
  EXPECT_GT(value, 0.0);
  EXPECT_FALSE(value.fits_double());
  EXPECT_NEAR(value.log10(), -2000 * std::log10(2.0), 1e-12);
  EXPECT_EQ(value + 1.0, 1.0);
}

// The digits of these powers of two are from Python's decimal module.
TEST(Probability, PrintsItsOwnExponent) {
  EXPECT_EQ(to_string(Probability::scaled(1, -2000)), "8.7098098162172167e-603");
  EXPECT_EQ(to_string(Probability::scaled(1, -1074)), "4.9406564584124654e-324");
  EXPECT_EQ(to_string(Probability::scaled(1, -2000), 3), "8.71e-603");
  EXPECT_EQ(to_string(Probability(9.9996e-200) * 1e-200, 4), "1e-399");
}

TEST(Probability, PrintsOrdinaryValuesPlainly) {
  EXPECT_EQ(to_string(Probability()), "0");
  EXPECT_EQ(to_string(Probability(-0.0)), "0");
  EXPECT_EQ(to_string(Probability(1.0)), "1");
  EXPECT_EQ(to_string(Probability(0.0625)), "0.0625");
  for_all([] {
    const double value = any_magnitude(1e-300, 1);
    return std::stod(to_string(Probability(value))) == value;
  });
}

TEST(Probability, HoldsAFaultySolversAnswers) {
  const Probability not_a_number = std::numeric_limits<double>::quiet_NaN();
  EXPECT_FALSE(not_a_number >= 0.0 || not_a_number <= 1.0);
  EXPECT_GT(Probability(std::numeric_limits<double>::infinity()), 1.0);
  EXPECT_LT(Probability(-1e-300), Probability::scaled(1, -5000));
}

}  // namespace
}  // namespace knightwalk::test
