#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <limits>

#include "report/src/table.hpp"
#include "support/property.hpp"

namespace knightwalk::test {
namespace {

std::string log10_text(Probability value) { return report_detail::log10_of(value).text(); }

TEST(Log10, IsWholeForEveryPowerOfTen) {
  EXPECT_EQ(log10_text(1.0), "0");
  for (int decade = -1; decade >= -2000; --decade)
    ASSERT_EQ(log10_text(times_power_of_ten(1, decade)), std::to_string(decade));
  EXPECT_EQ(log10_text(times_power_of_ten(1, -123'456'789'012)), "-123456789012");
}

TEST(Log10, KeepsItsDigitsNearOne) {
  EXPECT_NEAR(std::stod(log10_text(1 - 0x1p-53)), -4.82163733276644e-17, 1e-31);
  EXPECT_NEAR(std::stod(log10_text(1 + 0x1p-52)), 9.64327466553287e-17, 1e-31);
}

TEST(Log10, IsEmptyWithoutAPositiveFiniteValue) {
  using Limits = std::numeric_limits<double>;
  for (const double value : {0.0, -0.5, Limits::quiet_NaN(), Limits::infinity()})
    EXPECT_EQ(log10_text(value), "") << value;
}

TEST(Log10, AgreesWithWiderArithmetic) {
  using Wide = boost::multiprecision::cpp_bin_float_50;
  for_all([] {
    const double mantissa = 1 - any_magnitude(1e-15, 0.9);
    const auto exponent = -static_cast<std::int64_t>(any_magnitude(1e-3, 1e12));
    const auto truth = static_cast<double>(log10(Wide(mantissa)) + log10(Wide(2)) * exponent);
    // Half a unit of the 15th digit is at most 5e-15 of the value.
    return std::abs(std::stod(log10_text(Probability::scaled(mantissa, exponent))) / truth - 1) <
           6e-15;
  });
}

}  // namespace
}  // namespace knightwalk::test
