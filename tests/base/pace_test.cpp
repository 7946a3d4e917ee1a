#include "knightwalk/base/pace.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace knightwalk::test {
namespace {

/// What is said at `now` of work that has reported `share(seconds)` at that interval.
std::optional<double> left_at(double now, const std::function<double(double)>& share,
                              double interval = 0.01) {
  Pace pace;
  for (int i = 0; i * interval <= now; ++i) pace.record(i * interval, share(i * interval));
  return pace.seconds_left(now);
}

TEST(Pace, TellsTheTimeOfSteadyWork) {
  const auto steady = [](double seconds) { return seconds / 600; };
  EXPECT_NEAR(left_at(2, steady).value_or(0), 598, 0.1);
  EXPECT_NEAR(left_at(54, steady, 5).value_or(0), 546, 0.1);
  const auto after_reading = [](double seconds) { return std::max(0.0, seconds - 10) / 100; };
  EXPECT_NEAR(left_at(30, after_reading).value_or(0), 80, 0.1);
}

TEST(Pace, TellsNoTimeOfWorkThatStallsOrCreeps) {
  EXPECT_FALSE(left_at(30, [](double /*seconds*/) { return 0.0; }));
  const auto stalling = [](double seconds) { return std::min(seconds, 8.0) / 16; };
  EXPECT_TRUE(left_at(8, stalling));
  EXPECT_FALSE(left_at(9, stalling));
  // At its latest pace, this would always have 8 s left.
  EXPECT_FALSE(left_at(20, [](double seconds) { return 1 - std::exp(-seconds / 8); }));
  EXPECT_FALSE(left_at(20, [](double seconds) { return seconds / (seconds + 1); }));
}

}  // namespace
}  // namespace knightwalk::test
