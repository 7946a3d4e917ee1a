#pragma once

#include <algorithm>
#include <string>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {

/// Exit code 2, no output, and one line that holds `cause`.
inline void expect_error(const Ran& ran, const std::string& cause) {
  EXPECT_EQ(ran.status, 2) << cause;
  EXPECT_EQ(ran.out, "") << cause;
  EXPECT_THAT(ran.err, AllOf(testing::StartsWith("knightwalk: "), HasSubstr(cause)));
  EXPECT_EQ(std::count(ran.err.begin(), ran.err.end(), '\n'), 1) << ran.err;
}

}  // namespace knightwalk::test
