// The limits that docs/commands.md states, from both sides.
#include <fmt/format.h>

#include "support/expect_error.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

#ifdef __SANITIZE_ADDRESS__
// The sanitizer reserves terabytes of addresses.
constexpr auto kLittleMemory = "";
#else
constexpr auto kLittleMemory = "ulimit -v 500000;";
#endif

struct Limit {
  /// With {} for the number.
  std::string arguments;
  std::uint64_t most;
  /// What the refusal of one more must say.
  std::string reason;
};

Ran confined(const Shell& shell, const std::string& arguments, int seconds) {
  return shell.run(fmt::format("{} OMP_NUM_THREADS=2 timeout {} knightwalk {}", kLittleMemory,
                               seconds, arguments));
}

void expect_refusal(const Shell& shell, const std::string& arguments, const std::string& reason) {
  SCOPED_TRACE(arguments);
  expect_error(confined(shell, arguments, 5), reason);
}

void expect_limits(const std::vector<Limit>& limits, const Shell& shell = {}) {
  for (const Limit& limit : limits) {
    const auto with = [&](std::uint64_t number) {
      return fmt::format(fmt::runtime(limit.arguments), number);
    };
    const Ran ran = confined(shell, with(limit.most), 100);
    EXPECT_EQ(ran.status, 0) << with(limit.most) << ran.err;
    expect_refusal(shell, with(limit.most + 1), limit.reason);
  }
}

TEST(Limits, OfTheBoard) {
  expect_limits(
      {{"exact {} 10 9999 9999", 10'000, "side of a board must be a whole number from 1 to 10000"},
       {"simulate {} 10 9999 9999", 10'000,
        "side of a board must be a whole number from 1 to 10000"},
       {"validate --board 3x{} --start 2,9999", 10'000,
        "side of a board must be a whole number from 1 to 10000"}});
}

TEST(Limits, OfTheSteps) {
  expect_limits(
      {{"exact 8 {} 0 0", 1'000'000'000'000, "steps must be a whole number from 0 to 1e12"}});
  for (const std::string method : {"table", "memo", "simd"})
    expect_limits(
        {{"exact 3 {} 0 0 --method " + method, 1'000'000, "takes at most 1,000,000 steps"}});
  expect_limits({{"exact 1 {} 0 0 --method fraction --moves 0:0", 1'000'000,
                  "takes at most 1,000,000 steps"}});
  for (const std::string method :
       {"reference", "walkers", "population", "splitting --replicates 2"})
    expect_limits(
        {{"simulate 3 {} 0 0 --method " + method, 1'000'000, "takes at most 1,000,000 steps"}});
}

TEST(Limits, OfAModelsStatesComeBeforeMemoryRunsOut) {
  if (std::string_view(kLittleMemory).empty()) GTEST_SKIP() << "the memory cannot be limited";
  expect_error(confined(Shell(),
                        "exact --model '" KNIGHTWALK_SOURCE_FOLDER
                        "/examples/race.prism' --const N=500 --target won --steps inf",
                        30),
               "too much memory; simulate it");
}

TEST(Limits, OfTheMoves) {
  for (const std::string command : {"exact 8 3 0 0", "simulate 8 3 0 0 --method walkers"}) {
    expect_limits({{command + " --moves \"$(seq -f 0:%g {})\"", 256, "cannot have 257 moves"},
                   {command + " --moves=0:1,{0}:-{0}", 1'000,
                    "offset must be a whole number from -1000 to 1000"},
                   {command + " --moves=0:1,1:0*{}", 1'000'000,
                    "weight must be a whole number from 1 to 1000000"}});
  }
}

TEST(Limits, OfTheBudget) {
  expect_limits(
      {{"simulate 8 10 0 0 --walks {}", 1'000'000'000'000'000'000,
        "--walks must be a whole number from 1 to 1e18"},
       {"simulate 3 1 0 0 --replicates {}", 1'000'000,
        "--replicates must be a whole number from 2 to 1000000"},
       {"exact 8 10 0 0 --digits {}", 1'000'000,
        "--digits must be a whole number from 1 to 1000000"},
       {"exact 3 2 0 0 --threads {}", 1'024, "--threads must be a whole number from 1 to 1024"},
       {"simulate 8 10 0 0 --store s --shard 1/{}", 100'000,
        "shards must be a whole number from 1 to 100000"}});
}

TEST(Limits, OfTheCases) {
  const Shell shell;
  // All of them would take a minute to write.
  EXPECT_THAT(confined(shell, "exact --board 10000 --steps 0 --format csv | head -2", 100).out,
              HasSubstr("10000,10000,0,\"0,0\""));
  expect_refusal(shell, "exact --board 1,10000 --steps 0", "more than 100,000,000 cases");
}

TEST(Limits, OfAFileOfAnswers) {
  const Shell shell;
  for (const std::size_t bytes : {65'536, 65'537}) {
    std::string line = "3 2 0 0 0.0625";
    line.resize(bytes, '0');
    shell.write(std::to_string(bytes), line + '\n');
  }
  expect_limits({{"check --answers {}", 65'536, "longer than 64 KB"}}, shell);
  ASSERT_EQ(shell.run("echo 3 2 0 0 0.0625 >huge; truncate -s 1073741825 huge").status, 0);
  EXPECT_THAT(confined(shell, "check --answers huge", 5).err, HasSubstr("1 GB"));
}

TEST(Limits, OfTheStepCounts) {
  const Shell shell;
  EXPECT_THAT(confined(shell, "exact 1 1..2e6 0 0 --format csv | head -2", 100).out,
              HasSubstr("1,1,1,"));
  expect_refusal(shell, "exact 1 0..2e6 0 0", "1 to 2,000,000 step counts");
}

TEST(Limits, LeaveRoomForStartsThatLieFarApart) {
  for (const std::string command :
       {"validate", "check --method table", "converge --method splitting --replicates 2"}) {
    const Ran ran =
        confined({}, command + " --board 10000 --steps 2 --start corner --start center", 100);
    EXPECT_EQ(ran.status, 0) << command << ran.err;
  }
}

}  // namespace
}  // namespace knightwalk::test
