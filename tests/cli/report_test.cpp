// The files of --report. tests/browser opens them.
#include "support/expect_error.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

TEST(Report, HasWellFormedFiguresWithTheirDataForEveryCommandAndExtreme) {
  for (const std::string arguments :
       {"exact 1 0 0 0",
        "exact 1 3 0 0",
        "exact 8 5000 0 0",
        "exact 8 1e12 0 0",
        "exact 2000 20 0 0",
        "exact --board 1x300",
        "exact --board 1..4 --steps 0..9",
        "exact 100 30 50 50 --distribution",
        "exact 1 1 0 0 --distribution",
        "lifetime --board 4 --blocked 0,0",
        "lifetime 3 0 0 --moves 0:0",
        "simulate 8 100 0 0 --method walkers",
        "simulate 8 5000 0 0",
        "simulate 3 0 0 0",
        "validate 3 0 1 1",
        "validate --board 3..5 --plant extra-step",
        "check --quick",
        "check 3 2 0 0 --solver 'echo inf'",
        "converge 1 1 0 0 --replicates 2",
        "converge 8 0 0 0 --replicates 2",
        "converge 3 600 0 0 --walks 1e3,1e9 --method population,splitting --replicates 2",
        "power 3 2 0 0 --walks 1e3"}) {
    const Shell shell;
    const Ran ran = shell.run("knightwalk " + arguments + " --report out");
    EXPECT_THAT(ran.err, testing::EndsWith("The report is in out/index.html\n")) << arguments;
    const Ran files = shell.run(R"(set -e
      for figure in out/*.svg; do xmllint --noout "$figure"; test -s "${figure%svg}csv"; done
      ! grep -E '[" ,ML-](nan|inf)[" ,]' out/*.svg)");
    EXPECT_EQ(files.status, 0) << arguments << files.out << files.err;
  }
}

TEST(Report, ChangesNoOutputAndReproducesARandomSeed) {
  const Shell shell;
  const Ran first =
      shell.run("knightwalk simulate 8 10 0 0 --method walkers --seed random --report out");
  const Ran again =
      shell.run(R"x($(sed -n 's/<pre id="command">\(.*\) --report.*/\1/p' out/index.html))x");
  EXPECT_THAT(first.out, HasSubstr("survived"));
  EXPECT_EQ(again.out, first.out);
}

TEST(Report, KeepsAFormulaFromRunningInASpreadsheet) {
  const Ran ran = Shell().run(
      "echo 'def knightProbability(n, k, r, c): return 0.5' | tee =1+1.py >b.py; "
      "knightwalk check 3 2 0 0 --solution =1+1.py --solution b.py --report out >log; "
      "cat out/*.csv");
  EXPECT_THAT(ran.out, HasSubstr("\n\" =1+1.py\","));
  EXPECT_THAT(
      Shell().run("knightwalk exact 3 2 0 0 --moves=-1:0 --report out; cat out/cases.csv").out,
      HasSubstr("\" -1:0\""));
}

TEST(Report, DoesNotCallAMeanOverDrawnLayoutsExact) {
  const Ran ran = Shell().run(
      "knightwalk exact 8 5 3 3 --traps 0.1 --layouts 4 --report out >log; cat out/index.html");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("<th>mean of those drawn<"), Not(HasSubstr(">exact<")),
                             HasSubstr(">mean of the layouts drawn<")));
}

TEST(Report, HasLog10InItsDataButNotInItsTables) {
  const Shell shell;
  ASSERT_EQ(shell.run("knightwalk exact 3 600 0 0 --report out").status, 0);
  for (const std::string name : {"survival.csv", "board.csv", "cases.csv"}) {
    EXPECT_THAT(read_file(shell.folder() / "out" / name),
                AllOf(HasSubstr(",log10\n"), HasSubstr(",-361.235994796777\n")))
        << name;
  }
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"),
              AllOf(HasSubstr("<th>probability</th>"), Not(HasSubstr("<th>log10"))));
}

TEST(Report, RefusesAFolderThatCannotBeWrittenBeforeTheRun) {
  for (const std::string folder : {"file", "file/below", "/proc/self", "''"}) {
    const Ran ran = Shell().run("touch file; knightwalk exact 3 2 0 0 --report " + folder);
    EXPECT_EQ(ran.status, 2) << folder;
    EXPECT_EQ(ran.out, "") << folder;
    EXPECT_THAT(ran.err, HasSubstr("choose another folder"));
  }
}

TEST(Report, ReplacesItsOwnFilesAndNoOthers) {
  const Shell shell;
  EXPECT_EQ(shell
                .run(R"(mkdir out; echo mine >out/notes.csv
    knightwalk exact 3 2 0 0 --report out >log && knightwalk check 3 2 0 0 --report out >log && LC_ALL=C ls out | xargs)")
                .out,
            "board.csv board.svg cases.csv grid-map.csv grid-map.svg index.html notes.csv\n");
  for (const std::string change : {"echo mine >>out/board.svg", "echo mine >out/survival.csv",
                                   "ln -sf notes.csv out/index.html"}) {
    const Ran ran = shell.run("rm -rf copy; cp -a out copy; " + change + "; cp -a out changed\n" +
                              "knightwalk exact 3 2 0 0 --report out; echo $?; diff -r out "
                              "changed; rm -r out changed; mv copy out");
    EXPECT_EQ(ran.out, "2\n") << change;
  }
}

TEST(Report, ThatFillsTheDiskLeavesTheEarlierOneWhole) {
  const Shell shell;
  ASSERT_EQ(shell.run("knightwalk check 3 2 0 0 --report out && cp -a out kept").status, 0);
  // The first files fit in 8 KB, and a later one does not.
  const Ran ran = shell.run("(ulimit -f 8; knightwalk exact 3 0..99 0 0 --report out >/dev/null)");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("cannot write 'out/"));
  const Ran changes = shell.run("diff -r kept out");
  EXPECT_EQ(changes.status, 0) << changes.out;
}

TEST(Report, StatesAMeanOverLayoutsOnlyAsAnInterval) {
  const Shell shell;
  for (const std::string command : {"exact --steps 9", "simulate --steps 9", "lifetime"}) {
    ASSERT_EQ(
        shell.run("knightwalk " + command + " --board 5 --start center --traps 20% --report out")
            .status,
        0);
    EXPECT_THAT(read_file(shell.folder() / "out/index.html"),
                testing::ContainsRegex(
                    "lies from [0-9.e-]+ to [0-9.e-]+( moves)? on average over all layouts"))
        << command;
  }
}

TEST(Report, OfASolverThatBrokeDoesNotLeaveAnEarlierPassStanding) {
  const Ran ran = Shell().run(
      "for s in 'echo 0.0625' false; do knightwalk check 3 2 0 0 --solver \"$s\" --report out "
      ">log; done; cat out/index.html");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("NO VERDICT"), Not(HasSubstr("PASS"))));
}

TEST(Readme, ShowsTheFigureThatTheTutorialDraws) {
  EXPECT_EQ(Shell()
                .run("knightwalk validate --board 8 --steps 0..100 --start corner --report out &&"
                     "cmp out/survival.svg '" KNIGHTWALK_SOURCE_FOLDER "/docs/survival.svg'")
                .status,
            0);
}

TEST(ReportFolder, NeverReplacesTheRunsOwnInput) {
  const Shell shell;
  ASSERT_EQ(shell
                .run("knightwalk exact --board 3 --report r && cp r/cases.csv kept && ln -s "
                     "r/cases.csv link")
                .status,
            0);
  for (const std::string options :
       {"check --answers r/cases.csv", "check --answers link",
        "check --answers /dev/stdin <r/cases.csv", "check --solver 'cut -d, -f8 r/cases.csv'",
        "validate 3 2 0 0 --store r/failures.csv"}) {
    expect_error(shell.run("knightwalk " + options + " --report r"),
                 "which a report in 'r' would replace");
  }
  EXPECT_EQ(shell.run("cmp kept r/cases.csv").status, 0);
}

TEST(ReportFolder, MayHoldTheStore) {
  const Ran ran = Shell().run(
      "knightwalk validate 3 2 0 0 --store new/run.jsonl --report new && ls new/index.html "
      "new/run.jsonl");
  EXPECT_EQ(ran.status, 0) << ran.err;
}

TEST(ReportFolder, ClearsAwayTheDraftOfOneThatWasKilled) {
  const Ran ran = Shell().run(R"(mkdir r; touch r/.knightwalk-report-123 r/.knightwalk-report-notes
    knightwalk exact 3 2 0 0 --report r >log; ls -A r | grep knightwalk)");
  EXPECT_EQ(ran.out, ".knightwalk-report\n.knightwalk-report-notes\n");
}

}  // namespace
}  // namespace knightwalk::test
