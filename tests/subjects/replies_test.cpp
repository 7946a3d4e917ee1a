// What is not understood is never a failure. The programs are one-line shell commands.
#include <fmt/format.h>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

/// "pass", "fail", or the message of the error that took the place of a verdict.
template <class Judge>
std::string outcome_of_trial(Judge judge) {
  try {
    return judge().passed() ? "pass" : "fail";
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// Of a program that runs `command` for each case, with the right answer in $p.
std::string checked(const std::string& command, const std::string& before = ":") {
  const Solver solver = outside_solver(
      before + "; while read -r n k r c; do p=0.25; [ $k = 1 ] || p=0.0625; " + command + "; done");
  const Grid grid{.boards = {Board(3)}, .starts = {{0, 0}}, .steps = {1, 2}};
  std::string outcome = outcome_of_trial([&] { return check(grid, solver); });
  const std::string validated = outcome_of_trial([&] { return validate(grid, solver); });
  EXPECT_EQ(validated.substr(0, 20), outcome.substr(0, 20)) << command;
  return outcome;
}

TEST(SolverLine, IsNeverAFailureIfItMayBeAPrompt) {
  EXPECT_THAT(checked("echo $p", "echo Give the case"),
              AllOf(HasSubstr("printed 'Give the case'"), HasSubstr("standard error")));
  for (const char* prompt : {"echo Enter 4 numbers", "echo 0.0625", "echo 1; echo done"})
    EXPECT_THAT(checked("echo $p", prompt), HasSubstr("more lines than")) << prompt;
  EXPECT_THAT(checked("echo $p; echo $p"), HasSubstr("more lines than"));
  EXPECT_THAT(checked("echo $p or 0.5"), HasSubstr("not one number"));
}

TEST(SolverLine, IsStillJudgedWhereItIsUnderstood) {
  EXPECT_EQ(checked("echo Enter 4 numbers: $p"), "pass");
  EXPECT_EQ(checked("echo $p", "trap 'echo took 0.5 s' EXIT"), "pass");
  EXPECT_EQ(checked("echo 0.3", "trap 'echo took 0.5 s' EXIT"), "fail");
  for (const std::string wrong : {"nan", "-Infinity", "The chance is NaN.", "7"})
    EXPECT_EQ(checked("echo " + wrong), "fail") << wrong;
}

/// Of a simulator with one reply, which cannot be asked any case but one whose chance is 0.375.
std::string audited(const std::string& reply, std::optional<ReplyKind> kind = {}) {
  const Grid grid = grid_of(Problem{.start = {0, 1}, .steps = 1});
  const Simulator simulator = outside_simulator("while read -r line; do echo '" + reply + "'; done",
                                                {.ask = "{walks} {seed}", .reply = kind});
  try {
    const AuditVerdict verdict = audit(grid, simulator, {.walks = 1000, .replicates = 10});
    return verdict.tests.front().outcome == Outcome::fail ? "biased" : "unbiased";
  } catch (const std::exception& error) {
    return error.what();
  }
}

TEST(SimulatorReply, IsNotJudgedByAGuessAtItsKind) {
  for (const char* reply : {"25.2", "25", "3.92", "625", "0.625", "0"})
    EXPECT_THAT(audited(reply), HasSubstr("`reply`")) << reply;
  for (const char* reply : {"375", "0.375", "37.5", "37.5%"})
    EXPECT_EQ(audited(reply), "unbiased") << reply;
  for (const char* reply : {"250", "0.25", "25%", "nan"})
    EXPECT_EQ(audited(reply), "biased") << reply;
  EXPECT_EQ(audited("25", ReplyKind::percent), "biased");
  EXPECT_EQ(audited("625", ReplyKind::lost), "unbiased");
}

TEST(SimulatorReply, IsNoFailureIfItCannotBeRead) {
  for (const auto kind : {std::optional<ReplyKind>(), std::optional(ReplyKind::count)}) {
    for (const std::string reply : {"450 of 999", "won: 375, lost: 625", "0.375 in 0.02 s"})
      EXPECT_THAT(audited(reply, kind), HasSubstr("printed '" + reply + "'"));
    EXPECT_THAT(audited("Enter 2 numbers\n375", kind), HasSubstr("not one reply"));
  }
  EXPECT_THAT(audited("1000\n450"), HasSubstr("not one reply"));
}

TEST(SimulatorReply, MayBeASentence) {
  for (const char* reply : {"375 survivors of 1000", "375 of 1000", "The chance is 0.375.",
                            "p = 37,5 %", "0.375 +/- 0.015"})
    EXPECT_EQ(audited(reply), "unbiased") << reply;
  EXPECT_EQ(audited("375 of 1000 survive, or 37.5%", ReplyKind::count), "unbiased");
  EXPECT_EQ(audited("250 survivors of 1000"), "biased");
  EXPECT_THAT(audited("625 of 1000 fell off"), HasSubstr("fits 1 - p"));
  EXPECT_EQ(audited("625 of 1000 fell off", ReplyKind::lost), "unbiased");
}

// The count may equal any other number of the sentence.
TEST(SimulatorSentence, GivesItsResultWhateverThatIs) {
  const RunRequest run{Problem{.steps = 5}, 2000, 7};
  for (const std::uint64_t count : {0, 1, 5, 7, 8, 95, 999, 1739, 2000}) {
    const double p = static_cast<double>(count) / 2000;
    for (const char* sentence :
         {"{0} survivors of 2000", "After 5 steps, {0} walks survived",
          "Won {1} out of 2,000 games", "Ran 2000 games and won {1}.",
          "n=8 k=5 seed=7 walks=2000 survivors={0}", "Survived: {0} ({3:.2f}%)",
          "P(8x8, 5) = {2:.4f}", "p = {2:.4f} +/- 0.0123", "about {3:.2f} % stay",
          "Case #7: {2:.4f}", "{2:.4f}, at 95% confidence"}) {
      const std::string line =
          fmt::format(fmt::runtime(sentence), count, grouped(count), p, 100 * p);
      const std::vector<std::string> found = results_in(line, run);
      ASSERT_EQ(found.size(), 1U) << line;
      const double value = value_in(found[0], {}).value_or(-1.0).to_double();
      const bool is_share = found[0].find_first_of("./") != std::string::npos;
      EXPECT_NEAR(is_share ? value : value / 2000, p, 1e-12) << line;
    }
  }
  EXPECT_THAT(results_in("p = 0.37, 95% CI [0.35, 0.39]", run),
              testing::ElementsAre("0.37", "0.35", "0.39"));
  EXPECT_THAT(results_in("from (3, 4) it is 0.37", run), testing::ElementsAre("0.37"));
}

}  // namespace
}  // namespace knightwalk::test
