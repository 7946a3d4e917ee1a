// Programs on trial: those of tests/programs, and of examples.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

#include <csignal>

namespace knightwalk::test {
namespace {

std::string solver_option(std::string_view script, std::string_view words) {
  return fmt::format(R"( --solver "python3 -E '{}/tests/programs/{}.py' {}")",
                     KNIGHTWALK_SOURCE_FOLDER, script, words);
}

Ran check_unruly(std::string_view manner, std::string_view options = "") {
  return program(fmt::format("check --board 3..5 --steps 0..3 {} {}", options,
                             solver_option("unruly", manner)));
}

constexpr auto kTroubledCase = "knight on 4x4 from 1,3, 2 steps";
/// The search for a case that hangs waits at each try, so it gets only a few cases.
constexpr auto kFewCases = "--board 4 --start 0,0 --start 1,3";
constexpr auto kAskRectangles = " --ask '{rows} {cols} {k} {row} {col}'";

struct Mistake {
  std::string name;
  std::string smallest;
  std::string grid{};
};

class EachMistake : public testing::TestWithParam<Mistake> {};

TEST_P(EachMistake, FailsAtItsSmallestCaseWhichReplays) {
  const Ran ran = program("check --fail-fast --format json " + GetParam().grid + kAskRectangles +
                          solver_option("mistaken", GetParam().name));
  ASSERT_EQ(ran.status, 1) << ran.err;
  const auto failure = nlohmann::json::parse(ran.out)["first_failure"];
  EXPECT_EQ(fmt::format("{}x{} {} {}", failure["rows"].dump(), failure["cols"].dump(),
                        failure["steps"].dump(), failure["start"].get<std::string>()),
            GetParam().smallest);
  const bool needs_history = GetParam().name == "stale-memo";
  EXPECT_EQ(failure["passes_alone"], needs_history);
  EXPECT_EQ(Shell().run(failure["replay"].get<std::string>()).status, needs_history ? 0 : 1);
}

TEST_P(EachMistake, FailsTheQuickCheckWhichNamesIt) {
  // What these two answer depends on the order of the moves, which is not the planted solvers'.
  const bool can_match =
      GetParam().name != "memo-without-steps" && GetParam().name != "joined-digits";
  const Ran ran = program((can_match ? "check --quick" : "check --quick --fail-fast") +
                          solver_option("mistaken", GetParam().name) + kAskRectangles);
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.out.find("planted bug " + GetParam().name) != std::string::npos, can_match);
}

// On 3x3 a corner has 2^k surviving paths of 8^k, which gives most of these by hand.
INSTANTIATE_TEST_SUITE_P(
    , EachMistake,
    testing::Values(Mistake{"missing-move", "3x3 1 0,0"}, Mistake{"doubled-move", "3x3 1 0,0"},
                    Mistake{"edge-off-by-one", "2x2 1 0,0"}, Mistake{"extra-step", "1x1 0 0,0"},
                    Mistake{"swapped-axes", "3x5 1 0,1", "--board 3,3x5,5x3 --steps 0..5"},
                    Mistake{"redrawn-moves", "3x3 1 0,0"}, Mistake{"ended-paths", "3x3 2 0,0"},
                    Mistake{"overflow-32", "3x3 32 0,0"}, Mistake{"overflow-64", "3x3 64 0,0"},
                    Mistake{"short-table", "3x3 100 0,0"}, Mistake{"tiny-cut", "3x3 20 0,0"},
                    Mistake{"single-precision", "3x3 75 0,0"}, Mistake{"stale-memo", "3x3 1 0,0"},
                    Mistake{"memo-without-steps", "3x3 4 0,0"},
                    Mistake{"joined-digits", "11x11 12 0,2", "--board 9..11 --steps 0..12"}),
    [](const auto& entry) {
      std::string name = entry.param.name;
      std::erase(name, '-');
      return name;
    });

TEST(OutsideSolver, PassesWhenItIsRightAndSaysWhatWentUntested) {
  const Ran squares = program("check --quick" + solver_option("mistaken", "swapped-axes"));
  EXPECT_EQ(squares.status, 0);
  EXPECT_THAT(squares.out, HasSubstr("swapped rows and columns went untested"));
  const Ran all = program("check --quick" + solver_option("mistaken", "none") + kAskRectangles);
  EXPECT_EQ(all.status, 0);
  EXPECT_THAT(all.out, Not(HasSubstr("untested")));
}

TEST(OutsideSolver, MayReadAndWriteInAnyOrder) {
  // Far more than a pipe holds, both ways.
  for (const std::string manner : {"flush", "buffer", "read-all", "chatty"}) {
    const Ran ran = program("check --board 1..10 --steps 0..100" + solver_option("unruly", manner));
    EXPECT_EQ(ran.status, 0) << manner;
    EXPECT_EQ(ran.err, "") << manner;
  }
}

TEST(OutsideSolver, IsNotTakenForHungWhenItIsSlowAndBuffers) {
  const Ran ran =
      program("check --board 5 --steps 0..1 --timeout 2" + solver_option("unruly", "slow"));
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("Flush each answer"));
}

TEST(OutsideSolver, ThatStopsAnsweringHasItsCaseNamed) {
  for (const auto& fault : {std::pair(check_unruly("crash"), "signal 11"),
                            {program(fmt::format("check {} --steps 1..3 --timeout 1 {}", kFewCases,
                                                 solver_option("unruly", "hang"))),
                             "no answer in 1 s"},
                            {check_unruly("leave"), "ended with status 0"}}) {
    EXPECT_EQ(fault.first.status, 4);
    EXPECT_THAT(fault.first.err, AllOf(HasSubstr(fault.second), HasSubstr(kTroubledCase)));
  }
  EXPECT_THAT(check_unruly("crash").err, HasSubstr("index out of range"));
  EXPECT_THAT(check_unruly("tires").err, HasSubstr("the cause lies in what came before"));
  EXPECT_EQ(program("validate 8 10 0 0 --solver no-such-program").status, 4);
  EXPECT_TRUE(
      nlohmann::json::parse(check_unruly("crash", "--format json").out).contains("solver_error"));
}

TEST(OutsideSolver, IsWrongIfItsAnswerIsNoProbability) {
  for (const std::string word : {"nan", "inf", "-0.1"}) {
    const Ran ran = check_unruly("say " + word);
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out,
                AllOf(HasSubstr("in 1 of 200"), HasSubstr(kTroubledCase), HasSubstr(word)));
    EXPECT_EQ(program("validate 4 2 1 3" + solver_option("unruly", "say " + word)).status, 1);
  }
}

TEST(OutsideSolver, IsToldOfStrayLinesAndOfACrashAtItsEnd) {
  const Ran doubled = program("check 3 0..1 0 0 --solver 'xargs -n 4 knightwalk exact | sed p'");
  EXPECT_EQ(doubled.status, 4);
  EXPECT_THAT(doubled.err, HasSubstr("more lines than"));
  EXPECT_THAT(program("check 3 2 0 0 --solver 'echo 4; echo 1/16' --format junit").out,
              AllOf(HasSubstr("<error"), Not(HasSubstr("<failure"))));
  EXPECT_THAT(program("check 3 2 0 0 --solver 'echo 0.0625; kill -SEGV $$'").err,
              HasSubstr("signal 11"));
  EXPECT_THAT(
      program("check --board 1,2 --start 0,0 --solver 'head -1 | grep -q ^1 && echo 1'").out,
      HasSubstr("Later, the solver ended with status 1"));
}

TEST(OutsideSolver, ThatCannotBeStartedGetsItsOwnRemedy) {
  for (const std::string command : {"check 3 2 0 0 --solver", "audit --simulator"}) {
    const Ran missing = program(command + " no-such-program");
    EXPECT_EQ(missing.status, 4);
    EXPECT_THAT(missing.err, AllOf(HasSubstr("so install it"), Not(HasSubstr("--count-first"))));
    EXPECT_THAT(Shell().run("echo > mine; knightwalk " + command + " ./mine").err,
                HasSubstr("chmod +x"));
  }
}

TEST(OutsideSolver, IsCutOffIfItNeverStops) {
  EXPECT_EQ(program("check 3 2 0 0 --solver 'yes 0.5'").status, 1);
  EXPECT_THAT(program("check 3 2 0 0 --solver 'cat /dev/zero'").err, HasSubstr("over 64 KB"));
  EXPECT_EQ(program("check 3 2 0 0 --timeout 0.3 --solver \"yes ''\"").status, 4);
  EXPECT_EQ(program("check 3 2 0 0 --timeout 0.3 --solver 'yes >&2'").status, 4);
}

TEST(OutsideSolver, LeavesNoProcessBehind) {
  // The reader of a pipe sees its end only when the solver's child, which holds it, has gone.
  for (const std::string ending : {"kill -TERM $!", "kill -KILL $!", "wait $!"}) {
    const Ran ran = Shell().run(fmt::format(R"(mkfifo held
      knightwalk check 3 2 0 0 --timeout 1 --solver 'sleep 60 >held & wait' &
      exec 7<held; {}; timeout 20 cat <&7)",
                                            ending));
    EXPECT_EQ(ran.status, 0) << ending;
  }
}

TEST(OutsideSolver, IsStartedForEachCaseIfItsCommandHasPlaceholders) {
  EXPECT_EQ(program("check --board 2x3 --steps 2 --moves='-1:0 0:1*2' --solver 'knightwalk exact "
                    "{rows}x{cols} {k} {row} {col} --moves={moves}'")
                .status,
            0);
}

TEST(OutsideSolver, IsNotAskedAmbiguousQuestions) {
  for (const std::string options :
       {"--ask '{n} {row} {col}'", "--ask '{n}{k} {row} {col}'", "--board 3x5", "--start uniform",
        "--ask '{side} {k} {row} {col}'", "--plant tiny-cut"}) {
    EXPECT_EQ(program("check --solver cat " + options).status, 2) << options;
  }
}

TEST(OutsideSolver, IsCaughtBySimulationAloneWithOneRareCaseOffByAThousandth) {
  const std::string command = "validate --board 8 --steps 90..100 --start corner --start center";
  const Ran ran = program(command + solver_option("mistaken", "rare-case-off"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("on 1 of 22"), HasSubstr("8x8 from 0,0, 100 steps")));
  EXPECT_EQ(program(command + solver_option("mistaken", "none")).status, 0);
}

TEST(Examples, PassTheirCiJob) {
  const Ran ran = Shell().run(fmt::format(
      "'{}/examples/ci-job' out && xmllint --xpath 'string(/testsuites/@failures)' out/*.xml",
      KNIGHTWALK_SOURCE_FOLDER));
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(ran.out, "0\n0\n0\n");
}

TEST(JUnit, IsSmallAndWellFormedWhateverTheSolverSays) {
  const Shell shell;
  EXPECT_EQ(
      shell.run(R"(knightwalk check --format junit --solver $'yes "<a>&\x01\xff]]>=nan"' >out.xml)")
          .status,
      1);
  const auto value_of = [&](std::string_view path) {
    return shell.run(fmt::format("xmllint --xpath '{}' out.xml", path)).out;
  };
  EXPECT_EQ(value_of("count(//testcase/failure)"), "26\n");
  EXPECT_EQ(value_of("string(//testsuite/@failures)"), "26\n");
  EXPECT_THAT(value_of("string(//failure)"), HasSubstr("<a>&"));
  EXPECT_LT(std::stoi(shell.run("wc -c <out.xml").out), 100'000);
  EXPECT_EQ(
      shell.run("knightwalk validate 8 99 0 0 --method walkers --format junit >out.xml").status, 3);
  EXPECT_EQ(value_of("count(//testcase/error)"), "2\n");
}

TEST(OutsideSolver, FailsForAWrongAnswerThoughItBreaksLater) {
  // It buffers, so the crash swallows the wrong answer, which only the search for the culprit gets.
  for (const std::string command : {"check", "validate --store s"}) {
    for (const auto& fault : {std::pair("crash", "signal 11"), {"hang", "no answer in 1 s"}}) {
      const Shell shell;
      const bool hangs = fault.first == std::string("hang");
      const Ran ran =
          shell.run(fmt::format("knightwalk {} {} --steps 1..3 --timeout 1 --format json {}",
                                command, hangs ? kFewCases : "--board 3..5",
                                solver_option("unruly", fmt::format("{} wrong", fault.first))));
      ASSERT_EQ(ran.status, 1) << command << ran.err;
      const auto result = nlohmann::json::parse(ran.out);
      EXPECT_EQ(result["verdict"], "fail");
      EXPECT_EQ(result["summary"]["cases"], std::to_string(hangs ? 3 : 27 + 16 + 7));
      EXPECT_EQ(result["first_failure"]["got"], "0.5");
      EXPECT_THAT(result["solver_error"]["message"].get<std::string>(),
                  AllOf(HasSubstr(fault.second), HasSubstr(kTroubledCase)));
      if (command == "check") continue;
      EXPECT_EQ(shell.run("knightwalk report s").status, 1);
      EXPECT_EQ(shell.run("grep -c finished s").out, "0\n");
    }
  }
}

TEST(OutsideSolver, HasItsExitStatusToldAsItWas) {
  EXPECT_THAT(program("check 3 2 0 0 --solver 'exit 255'").err,
              AllOf(HasSubstr("ended with status 255 before"), Not(HasSubstr("signal"))));
  const Ran ignoring = Shell().run("trap '' CHLD; exec knightwalk check 3 2 0 0 --solver 'exit 7'");
  EXPECT_THAT(ignoring.err, HasSubstr("ended with status 7"));
}

TEST(OutsideSolver, IsNotBlamedWhereTheCallerIgnoresItsChildren) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const Solver solver = outside_solver("printf 0.0625");
  const bool passed = check(grid_of(Problem{Board(3), Moves(), {0, 0}, 2}), solver).passed();
  std::ignore = std::signal(SIGCHLD, before);
  EXPECT_TRUE(passed);
  EXPECT_EQ(solver.notes().bad_ending, "");
}

TEST(OutsideSolver, IsNotBlamedForTheTimeThatTheRunIsSuspended) {
  const Ran ran = Shell().run(R"(
    knightwalk check 3 2 0 0 --timeout 2 --solver 'touch began; until [ -e go ]; do sleep 0.1; done; echo 1/16' &
    until [ -e began ]; do sleep 0.01; done
    kill -STOP $!; sleep 2.5; kill -CONT $!; sleep 0.1; touch go; wait $!)");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "");
}

TEST(OutsideSolver, MayUseEveryCoreThoughOurThreadsArePinned) {
  const Ran ran = Shell().run(R"(allowed='grep Cpus_allowed: /proc/self/status'; $allowed >all
    OMP_PROC_BIND=true knightwalk check 3 2 0 0 --solver "$allowed >own; echo 1/16" && cmp all own)");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST(JUnit, NamesNoTwoTestsAlikeAcrossSolversMethodsAndGrids) {
  const Ran ran = Shell().run(R"(
    for command in check 'check --method memo' 'check --plant tiny-cut' 'check --plant tiny-cut --steps 3' \
        validate 'validate --method population'; do
      knightwalk $command --board 3,4 --format junit
    done | grep -o '<testcase.* time' >tests; wc -l <tests; sort tests | uniq -d)");
  EXPECT_EQ(ran.out, "24\n");
}

}  // namespace
}  // namespace knightwalk::test
