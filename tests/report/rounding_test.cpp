#include "report/src/rounding.hpp"

#include <gtest/gtest.h>

#include "support/property.hpp"

namespace knightwalk::test {

using namespace report_detail;

namespace {

using report_detail::error_text;
using report_detail::rounded;
using report_detail::RoundedEstimate;

TEST(Rounding, KeepsTheDigitsThatTheIntervalSupports) {
  const RoundedEstimate shown = rounded(0.017402, 0.017147, 0.017660123);
  EXPECT_EQ(shown.estimate, "0.01740");
  EXPECT_EQ(shown.low, "0.01714");
  EXPECT_EQ(shown.high, "0.01767");
  EXPECT_EQ(rounded(0, 0, 3.6888e-6).high, "3.7e-06");
}

TEST(Rounding, ReachesBeyondDoubles) {
  const Probability tiny = Probability::scaled(1, -2000);  // 8.7098098e-603
  const RoundedEstimate shown = rounded(tiny, tiny * 0.9999, tiny * 1.0001);
  EXPECT_EQ(shown.estimate, "8.70981e-603");
  EXPECT_EQ(shown.low, "8.70893e-603");
  EXPECT_EQ(shown.high, "8.71069e-603");
  EXPECT_EQ(rounded(tiny, 0, tiny * 1.5).high, "1.31e-602");
}

TEST(Rounding, TakesMeansOfAnySignAndSize) {
  const auto text = [](Probability estimate, Probability low, Probability high) {
    const RoundedEstimate shown = rounded(estimate, low, high);
    return shown.low + ' ' + shown.estimate + ' ' + shown.high;
  };
  EXPECT_EQ(text(-0.017402, -0.017660123, -0.017147), "-0.01767 -0.01740 -0.01714");
  EXPECT_EQ(text(0.123, -1.01, 1.21), "-1.1 0.12 1.3");
  EXPECT_EQ(text(5269.2, 4891, 5648), "4890 5270 5650");
  EXPECT_EQ(text(1.90147e30, 1.90101e30, 1.90193e30), "1.90101e+30 1.90147e+30 1.90193e+30");
  EXPECT_EQ(text(-25, -HUGE_VAL, HUGE_VAL), "-inf -25 inf");
  EXPECT_EQ(text(HUGE_VAL, HUGE_VAL, HUGE_VAL), "inf inf inf");
}

TEST(Rounding, NeverNarrowsAnInterval) {
  for_all([] {
    const double estimate = any_magnitude(1e-18, 1e40) * (any_magnitude(0.1, 10) < 1 ? -1 : 1);
    const double reach = std::abs(estimate) * any_magnitude(1e-9, 100);
    const RoundedEstimate shown = rounded(estimate, estimate - reach, estimate + reach);
    const double low = std::stod(shown.low);
    const double high = std::stod(shown.high);
    return low <= estimate - reach && high >= estimate + reach && high - low < 2.5 * reach;
  });
}

TEST(Rounding, NeverFlattersAResolution) {
  EXPECT_EQ(error_text(0.04101), "4.2%");
  EXPECT_EQ(error_text(0.05), "5%");
  EXPECT_EQ(error_text(1.201e-5), "1.3e-05");
  EXPECT_EQ(error_text(301.0), "310");
}

}  // namespace
}  // namespace knightwalk::test
