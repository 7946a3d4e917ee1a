/// Numbers for people, with only the digits that the evidence supports. Errors are rounded up.
#pragma once

#include <cstdint>
#include <string>

#include "knightwalk/base/probability.hpp"

namespace knightwalk::report_detail {

struct RoundedEstimate {
  std::string estimate;
  std::string low;
  std::string high;
};

/// To the second digit of the interval's half-width. The ends are rounded outwards. Any of the
/// three may be negative or infinite.
[[nodiscard]] RoundedEstimate rounded(Probability estimate, Probability low, Probability high);

/// The fewest significant digits, from `least` to 17, in which the two differ.
[[nodiscard]] int digits_to_tell_apart(Probability a, Probability b, int least);

/// A relative error, rounded up to two digits: "4.2%", "1.3e-05" or "310".
[[nodiscard]] std::string error_text(Probability error);

/// To that many digits, and written out below a million: "6.7", "4,900" or "5.6e+15".
[[nodiscard]] std::string count_text(Probability count, int digits);

/// "95%", "99.9%".
[[nodiscard]] std::string percent_text(double share);

/// As a user would type it: "5e7", or "1234567".
[[nodiscard]] std::string walks_text(std::uint64_t walks);

}  // namespace knightwalk::report_detail
