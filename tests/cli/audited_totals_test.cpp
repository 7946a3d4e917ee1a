// Programs and files that give means. Each audit that is expected to pass has a false-alarm rate of
// 1e-3.
#include <fmt/format.h>

#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

/// A fair game between 0 and 4, from a stake of 1: it is won a quarter of the time, in 3 rounds.
class FairGame : public testing::Test {
 protected:
  void SetUp() override {
    shell.write("game.csv", "from,to,p\n1,0,.5\n1,2,.5\n2,1,.5\n2,3,.5\n3,2,.5\n3,4,.5\n");
    shell.write("game.py", R"(import random, sys
for line in sys.stdin:
    stake, *_, games, seed = line.split()
    random.seed(seed)
    won = rounds = 0
    for _ in range(int(games)):
        purse = int(stake)
        while 0 < purse < 4:
            purse += random.getrandbits(1) * 2 - 1
            rounds += 1
        won += purse == 4
    print(eval(sys.argv[1]), flush=True)
)");
  }

  [[nodiscard]] Ran run(std::string_view command, std::string_view options) const {
    return shell.run(fmt::format("knightwalk {} --chain game.csv {}", command, options));
  }

  [[nodiscard]] Ran audit(std::string_view reply, std::string_view options) const {
    return run(
        "audit",
        fmt::format("--start 1 --walks 500 --replicates 96 --simulator 'python3 -S game.py {}' {}",
                    reply, options));
  }

  /// Runs the replay command that a failure printed.
  [[nodiscard]] Ran replay(const Ran& failed) const {
    const std::size_t at = failed.out.find("knightwalk ", failed.out.find("replay "));
    return shell.run(failed.out.substr(at, failed.out.find('\n', at) - at));
  }

  Shell shell;
};

TEST_F(FairGame, IsAuditedToItsEndWithoutBeingToldTheSteps) {
  const Ran won = audit("won", "--lost 0 --target 4 --steps inf --ask '{start} {walks} {seed}'");
  EXPECT_EQ(won.status, 0) << won.out << won.err;
  const Ran length = audit("rounds/500", "--reward time");
  EXPECT_EQ(length.status, 0) << length.out << length.err;
  const Ran short_by_one = audit("rounds/500-1", "--reward time");
  EXPECT_THAT(short_by_one.out, HasSubstr("last-step"));
  expect_error(audit("rounds", "--reward time --reply count"), "replies with its mean");
  expect_error(audit("rounds/499", "--lost 0 --target 4 --steps inf"), "--reward");
}

TEST_F(FairGame, ReplaysAFailureWithItsRewardAndDiscount) {
  shell.write("fees.csv", "state,fee\n1,-5\n2,3\n3,1\n");
  for (const char* command : {"check", "audit --walks 200"}) {
    const Ran failed = run(command, "--reward fees.csv --discount 50% --plant late-discount");
    EXPECT_THAT(failed.out, HasSubstr("discounting begins at the wrong step")) << failed.err;
    EXPECT_EQ(replay(failed).status, 1) << failed.out;
  }
}

TEST_F(FairGame, ReadsBackSavedMeansAndRuns) {
  const std::string question = "--reward time --discount 3% ";
  for (const std::string format : {"csv", "json"}) {
    shell.write("saved", run("exact", (question + "--steps 2,inf --format ").append(format)).out);
    const Ran checked = run("check", question + "--answers saved");
    EXPECT_THAT(checked.out, HasSubstr("right in all 10 cases")) << checked.err;
    expect_error(run("check", "--answers saved"), "--reward");
  }
  shell.write("runs.csv", "walks,mean\n10000,3.02\n10000,2.97\n");
  EXPECT_EQ(run("audit", "--start 1 --reward time --results runs.csv").status, 0);
  EXPECT_EQ(run("audit", "--start 2 --reward time --results runs.csv").status, 1);
  EXPECT_THAT(run("check", question + "--steps 3,inf").out, HasSubstr("PASS"));
}

TEST(SolutionOfAMean, GetsANumberThatStandsForEver) {
  const Shell shell;
  shell.write("mean.py",
              "def knight_probability(n, k, row, col):\n"
              "    return 0 if k >= 0 else 1 if row == col == 1 else 4 / 3\n");
  const std::string command =
      "knightwalk check --board 3 --reward time --unconfined --solution mean.py";
  expect_error(shell.run(command), "'{n} -1 {row} {col}'");
  EXPECT_EQ(shell.run(command + " --ask '{n} -1 {row} {col}'").status, 0);
}

}  // namespace
}  // namespace knightwalk::test
