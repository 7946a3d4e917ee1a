#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <ostream>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {
namespace {

namespace mp = boost::multiprecision;

// Powers of ten lose as many bits as their exponent has, so 128 leave 17 digits intact.
constexpr std::int64_t kWidestExponent = std::int64_t{1} << 60U;
using Wide = mp::number<
    mp::cpp_bin_float<128, mp::digit_base_2, void, std::int64_t, -kWidestExponent, kWidestExponent>,
    mp::et_off>;

Wide power(Wide base, std::int64_t exponent) {
  Wide result = 1;
  for (std::int64_t rest = std::abs(exponent); rest > 0; rest /= 2) {
    if (rest % 2 == 1) result *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

std::string beyond_double(Probability value, int digits) {
  const Probability size = Probability::scaled(std::abs(value.mantissa()), value.exponent());
  auto decade = static_cast<std::int64_t>(std::floor(size.log10()));
  Wide leading = ldexp(Wide(size.mantissa()), size.exponent()) * power(10, -decade);
  // The logarithm was only a double.
  for (; leading >= 10; ++decade) leading /= 10;
  for (; leading < 1; --decade) leading *= 10;

  const Wide shifted = leading * power(10, digits - 1) + 0.5;
  std::string text = std::to_string(shifted.convert_to<std::uint64_t>());
  if (std::ssize(text) > digits) ++decade;  // 9.99 rounded up.
  text.erase(text.find_last_not_of('0') + 1);
  if (text.size() > 1) text.insert(1, 1, '.');
  return fmt::format("{}{}e{:+}", value.mantissa() < 0 ? "-" : "", text, decade);
}

constexpr int kRoundTripDigits = 17;

}  // namespace

Probability times_power_of_ten(double leading, std::int64_t decade) {
  std::int64_t exponent = 0;
  const Wide mantissa = frexp(power(10, decade) * leading, &exponent);
  return Probability::scaled(mantissa.convert_to<double>(), exponent);
}

std::string to_string(Probability value) {
  return value.fits_double() ? fmt::format("{}", value.to_double())
                             : beyond_double(value, kRoundTripDigits);
}

std::string to_string(Probability value, int digits) {
  digits = std::clamp(digits, 1, kRoundTripDigits);
  return value.fits_double() ? fmt::format("{:.{}g}", value.to_double(), digits)
                             : beyond_double(value, digits);
}

std::ostream& operator<<(std::ostream& out, Probability value) { return out << to_string(value); }

}  // namespace knightwalk
