#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

/// Saves two runs, and compares them.
Ran compared(const std::string& before, const std::string& after, const std::string& more = "") {
  return Shell().run("knightwalk " + before + " --format json > old; knightwalk " + after +
                     " --format json > new; knightwalk compare old new " + more);
}

TEST(Compare, PassesTwoCorrectRunsOfEachCommand) {
  for (const std::string run :
       {"simulate --board 5 --steps 1,9 --method walkers", "simulate 8 300 0 0",
        "validate --board 3,4 --show all", "validate --board 4", "audit --quick",
        "converge --method walkers --walks 1e4,1e5",
        "power --plant tiny-cut --walks 1e6 --replicates 2", "lifetime --board 4 --steps 3",
        "exact --board 9 --start center --traps 0.05 --layouts 400", "check --quick --show all",
        "validate --board 4 --traps 0.1 --layouts 3", "simulate 9 5 4 4 --traps 0.001"}) {
    const Ran ran = compared(run + " --seed 1", run + " --seed 2");
    EXPECT_EQ(ran.status, 0) << run << '\n' << ran.out << ran.err;
  }
  EXPECT_EQ(compared("exact --method simd", "exact --method fraction").status, 0);
}

TEST(Compare, FindsAChangedSolverAWorseVerdictAndAMissingCase) {
  // So few walks cannot see the bias, but the answers show it.
  const std::string weak = "validate --board 4 --steps 2 --method walkers --walks 1e4 --show all";
  const Ran changed = compared(weak, weak + " --plant slight-bias");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, HasSubstr("0 verdicts got worse, 0 cases went missing, and 16 values"));
  EXPECT_THAT(compared("validate --board 4", "validate --board 4 --plant extra-step").out,
              HasSubstr("1 verdict got worse"));
  EXPECT_EQ(compared("validate --board 4 --plant extra-step", "validate --board 4").status, 0);
  EXPECT_EQ(compared("validate --board 4,5", "validate --board 4").status, 1);
  EXPECT_THAT(compared("exact --board 2 --steps 1,2", "exact --board 2 --steps 1").out,
              HasSubstr("4 cases went missing"));
  EXPECT_EQ(compared("validate --board 4", "validate --board 5").status, 3);
  EXPECT_EQ(compared("exact --steps 1", "exact --steps 1,2").status, 0);
  EXPECT_EQ(compared("exact 8 10 0 0", "exact 8 10 0 0 --digits 4").status, 1);
  const std::string unsure = "simulate 8 300 0 0 --method rosenbluth --walks 1e3 --seed ";
  EXPECT_EQ(compared(unsure + "1", unsure + "2").status, 3);
}

SavedResult saved_simulation(SimMethod method, std::uint64_t seed, std::int64_t steps) {
  SavedResult result("a run", "simulate");
  std::ostringstream rest;
  const auto take = [&](std::span<const CaseField> fields) {
    result.add([&](std::string_view name) {
      const auto found = std::find_if(fields.begin(), fields.end(),
                                      [&](const CaseField& field) { return field.name == name; });
      // Other steps stand in for a simulator that has changed.
      return found == fields.end() || name == "steps" ? "" : found->text;
    });
  };
  report_simulation({.boards = {Board(4)}, .steps = {steps}},
                    {.method = method, .walks = 100'000, .seed = seed, .machine = {1}},
                    {.results = rest, .remarks = rest, .format = Format::json, .take_case = take});
  return result;
}

// At a true rate of 0.2, more than 24 of 50 has a chance of 2e-6 for each method.
TEST(Compare, RaisesNoMoreFalseAlarmsThanAlphaAndSeesAnotherStep) {
  for (const SimMethod method : {SimMethod::population, SimMethod::splitting}) {
    int alarms = 0;
    for (std::uint64_t seed = 0; seed < 100; seed += 2) {
      const Changes found = compare(saved_simulation(method, seed, 3),
                                    saved_simulation(method, seed + 1, 3), {.alpha = 0.2});
      alarms += found.outcome == Outcome::pass ? 0 : 1;
    }
    EXPECT_LE(alarms, 24);
    EXPECT_EQ(
        compare(saved_simulation(method, 1, 3), saved_simulation(method, 2, 4)).changes.size(), 16);
  }
}

TEST(Compare, TakesStoresAndWritesEveryFormat) {
  const Shell shell;
  EXPECT_EQ(shell
                .run("knightwalk validate --board 3 --store old; knightwalk validate --board 3 "
                     "--store '<new>' --plant slight-bias")
                .status,
            1);
  const std::string command = "knightwalk compare old '<new>' ";
  EXPECT_EQ(nlohmann::json::parse(shell.run(command + "--format json").out)["verdict"], "fail");
  EXPECT_EQ(
      shell
          .run(command +
               "--format junit --report out | xmllint --noout - && xmllint --noout out/changes.svg")
          .status,
      0);
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"), testing::Not(HasSubstr("<new>")));
  expect_error(shell.run("knightwalk exact --format json > e; knightwalk compare e old"),
               "one command");
  expect_error(shell.run("head -c 300 e > cut; knightwalk compare e cut"), "no whole JSON");
  expect_error(shell.run("echo '[1]' > odd; knightwalk compare odd e"), "--format json");
  expect_error(shell.run("knightwalk compare e"), "two results");
}

}  // namespace
}  // namespace knightwalk::test
