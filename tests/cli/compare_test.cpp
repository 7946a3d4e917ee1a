#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/expect_error.hpp"
#include "support/refusal.hpp"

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
        "power --board 3,4 --steps 0..100 --plant tiny-cut --walks 1e6 --replicates 2",
        "lifetime --board 4 --steps 3",
        "exact --board 9 --start center --steps 3 --traps 0.05 --layouts 400",
        "check --quick --show all", "validate --board 4 --traps 0.1 --layouts 3",
        "simulate 9 5 4 4 --traps 0.001", "simulate --board 4 --reward time --discount 3%",
        "simulate --board 4 --start 0,0 --reward time --method walkers --walks 1e5"}) {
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

TEST(Compare, ListsChangesInTheOrderOfTheRun) {
  const std::string run = "exact --board 9,10 --start corner --steps 9,10";
  EXPECT_THAT(compared(run, run + " --digits 2").out,
              testing::ContainsRegex("9x9 from 0,0, 9 .*9x9 from 0,0, 10 .*10x10 from 0,0, 9 "));
}

TEST(Compare, FindsWhatGotWorseBehindAnUnchangedVerdict) {
  const std::string check = "check --board 3..5 --steps 0..30 --show none --plant ";
  EXPECT_THAT(compared(check + "tiny-cut", check + "missing-move").out, HasSubstr("rejected"));
  EXPECT_EQ(compared(check + "missing-move", check + "tiny-cut").status, 0);
  EXPECT_THAT(
      compared("audit --quick --plant shared-seed", "audit --quick --plant missing-step").out,
      AllOf(HasSubstr("FAIL"), HasSubstr("bias")));
  const std::string converge = "converge 8 20 0 0 --walks 1e3";
  EXPECT_THAT(compared(converge, converge + " --interval wald").out, HasSubstr("coverage"));
  const std::string power =
      "power --plant extra-step --walks 1e6 --method walkers --board 3 --steps ";
  EXPECT_THAT(compared(power + "1,2", power + "1,2 --tolerance 0.99").out, HasSubstr("shows"));
}

TEST(Compare, NeverPassesWhereNoChangeCouldShow) {
  for (const std::string run :
       {"check --quick --solver false", "simulate 8 100 0 0 --method walkers",
        "validate --board 4 --plant extra-step --show none"})
    EXPECT_EQ(compared(run, run).status, 3) << run;
  EXPECT_THAT(compared("simulate 8 100 0 0", "simulate 8 100 0 0 --method walkers").out,
              HasSubstr("too noisy"));
  const Ran shard = Shell().run(
      "knightwalk simulate --board 3..6 --method walkers --shard 1/3 --store part; knightwalk "
      "compare part part");
  EXPECT_EQ(shard.status, 3);
  EXPECT_THAT(shard.out, HasSubstr("did not finish"));
}

TEST(Compare, NeverPassesOnceValuesHaveVanished) {
  const Ran unlisted =
      compared("check --board 3 --steps 2 --show all", "check --board 3 --steps 2");
  EXPECT_EQ(unlisted.status, 3);
  EXPECT_THAT(unlisted.out, HasSubstr("lacks 36 values"));
  const std::string both = "simulate --board 8 --start 0,0 --steps 1,90 --method ";
  EXPECT_EQ(compared(both + "splitting", both + "walkers").status, 3);

  const auto saved = [](const std::vector<SavedResult::Field>& fields) {
    SavedResult result("a run", "lifetime");
    result.add(fields);
    return result;
  };
  const Changes found = compare(saved({{"mean", "2"}, {"median", "1"}}), saved({{"mean", "2"}}));
  EXPECT_EQ(found.outcome, Outcome::fail);
  EXPECT_EQ(found.changes.at(0).field, "median");
}

TEST(Compare, MatchesCasesByTheirProblemAndNotItsSpelling) {
  const Shell shell;
  const auto status_of = [&](const std::string& shared, const std::string& before,
                             const std::string& after) {
    const std::string run = "knightwalk exact --format json " + shared + ' ';
    return shell.run(run + before + " > old; " + run + after + " > new; knightwalk compare old new")
        .status;
  };
  ASSERT_EQ(shell.run(R"(printf '0.1 0.1\n0.1 0.1\n' > h; printf '0,1,1\n1,1,1\n' > c)").status, 0);
  EXPECT_EQ(status_of("--board 2 --moves king --traps 0.1", "--hazard h", ""), 1);
  EXPECT_EQ(status_of("--chain c", "--target 1", "--target 1..1"), 0);
}

TEST(Compare, HoldsARunWithoutASurvivorToItsUpperBound) {
  // The chance is below 1e-6, so 100 walks see no survivor; nor could they have been expected to.
  const std::string blind = "simulate 8 50 0 0 --walks 100 --method antithetic";
  EXPECT_THAT(program(blind).out, HasSubstr("clopper-pearson interval"));
  EXPECT_EQ(compared(blind, "simulate 8 50 0 0").status, 3);
  // But a million walks would have seen the survivors of 10 steps.
  const Ran ran = Shell().run(
      "knightwalk simulate 8 80 0 0 --method antithetic --format json > old; knightwalk simulate "
      "8 10 0 0 --format json | sed 's/\"steps\": 10/\"steps\": 80/' > new; knightwalk compare old "
      "new");
  EXPECT_THAT(ran.out, HasSubstr("0 cases went missing, and 1 value changed"));
}

SavedResult saved_simulation(const SimMethod& method, std::uint64_t seed, std::int64_t steps) {
  SavedResult result("a run", "simulate");
  std::ostringstream rest;
  const auto take = [&](std::span<const CaseField> fields) {
    std::vector<SavedResult::Field> row;
    for (const CaseField& field : fields) {
      // Other steps stand in for a simulator that has changed.
      if (field.name != "steps") row.push_back({std::string(field.name), field.value->text()});
    }
    result.add(row);
  };
  report_simulation({.boards = {Board(4)}, .steps = {steps}},
                    {.method = method, .walks = 100'000, .seed = seed, .machine = {1}},
                    {.results = rest, .remarks = rest, .format = Format::json, .take_case = take});
  return result;
}

// At a true rate of 0.2, more than 24 of 50 has a chance of 2e-6 for each method.
TEST(Compare, RaisesNoMoreFalseAlarmsThanAlphaAndSeesAnotherStep) {
  for (const SimMethod& method : {SimMethod::population, SimMethod::splitting}) {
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

TEST(Compare, ReadsAResultThatAnotherToolHasSavedAgain) {
  const Shell shell;
  const std::string runs = "knightwalk converge --board 4,5 --steps 3 --start 0,0 --walks 1e3";
  ASSERT_EQ(shell.run(runs + " --format json > old").status, 0);
  // This sorts the members, so that the cases come before the command.
  const nlohmann::json sorted = nlohmann::json::parse(read_file(shell.folder() / "old"));
  std::ofstream(shell.folder() / "indented") << sorted.dump(2);
  std::ofstream(shell.folder() / "one-line") << std::string(65'400, ' ') << sorted.dump();
  for (const std::string file : {"indented", "one-line", "/dev/stdin"}) {
    const Ran ran = shell.run("cat indented | knightwalk compare --format json old " + file);
    EXPECT_EQ(ran.status, 0) << file << ran.err;
    EXPECT_EQ(nlohmann::json::parse(ran.out)["summary"]["new_cases"], "0");
  }
  std::ofstream(shell.folder() / "a")
      << R"({"command": "check", "solvers": [{"name": "é/😀\"", "verdict": "pass", "cases": 3}]})";
  std::ofstream(shell.folder() / "b") << R"({"command": "check", "solvers": [
      {"name": "\u00e9\/\ud83d\ude00\"", "verdict": "pass", "cases": 3.0}]})";
  EXPECT_EQ(shell.run("knightwalk compare a b").status, 0);
}

TEST(Compare, RefusesEveryFileThatIsCutShortOrHasMore) {
  const Shell shell;
  const std::string whole =
      R"({"cases": [{"a": [1e-3, null], "b": "\u0041"}], "command": "exact"})";
  const auto read = [&](const std::string& text) {
    std::ofstream(shell.folder() / "file") << text;
    return read_saved_result(shell.folder() / "file");
  };
  EXPECT_EQ(read(whole).cases.size(), 1);
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(refusal([&] { return read(whole.substr(0, size)); }), HasSubstr("cut short"));
  for (const std::string& text : {whole + whole, std::string(100'000, '[')})
    EXPECT_THAT(refusal([&] { return read(text); }), HasSubstr("no JSON result"));
}

TEST(Compare, PairsRepeatedCasesInTheirOrder) {
  const auto saved = [](const std::vector<std::string>& values) {
    SavedResult result("a run", "exact");
    for (const std::string& value : values)
      result.add(std::vector<SavedResult::Field>{{"rows", "3"}, {"probability", value}});
    result.conclude({});
    return result;
  };
  const SavedResult before = saved({"0.1", "0.2", "0.3"});
  const SavedResult after = saved({"0.1", "0.2", "0.4"});
  const Changes found = compare(before, after);
  ASSERT_EQ(found.changes.size(), 1);
  EXPECT_EQ(case_text(found.changes[0], before, after), "3, again, again");
}

TEST(Compare, FindsTheSameCasesInAStoreAsInItsJson) {
  const Shell shell;
  ASSERT_EQ(shell.run(R"(printf '0.1 0.1\n0.1 0.2\n' > h; printf '0,0,0.5\n0,1,0.5\n' > c)").status,
            0);
  for (const std::string run :
       {"simulate --board 2 --moves king --hazard h", "simulate --board 4 --traps 0.1 --layouts 20",
        "validate --chain c --target 1 --show all", "converge 8 3 0 0 --walks 1e3,1e4"}) {
    const Ran ran = shell.run("rm -f store; knightwalk " + run +
                              " --store store --format json > json; knightwalk compare store json "
                              "--format json");
    const nlohmann::json summary = nlohmann::json::parse(ran.out)["summary"];
    EXPECT_NE(summary["cases"], "0") << run;
    EXPECT_EQ(summary["new_cases"], "0") << run;
    EXPECT_EQ(summary["changes"], "0") << run;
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
  expect_error(shell.run("head -c 300 e > cut; knightwalk compare e cut"), "cut short");
  expect_error(shell.run("echo '[1]' > odd; knightwalk compare odd e"), "--format json");
  expect_error(shell.run("knightwalk compare e"), "two results");
}

}  // namespace
}  // namespace knightwalk::test
