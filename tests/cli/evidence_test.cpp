// What a report shows of its evidence, and tables for papers.
#include <cmath>
#include <sstream>

#include "knightwalk/base/text.hpp"
#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

std::vector<std::vector<std::string>> csv_rows(const Shell& shell, const std::string& name) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(read_file(shell.folder() / name), "\n"))
    rows.push_back(split(line, ","));
  if (!rows.empty()) rows.erase(rows.begin());
  return rows;
}

/// The greatest distance of the calibration's line from the uniform one.
double calibration_gap(const std::string& more) {
  const Shell shell;
  std::ignore = shell.run(
      "knightwalk validate --board 20 --steps 20..40 --method walkers --walks 300 --report r " +
      more);
  double gap = 0;
  for (const auto& row : csv_rows(shell, "r/calibration.csv"))
    gap = std::max(gap, std::abs(std::stod(row[1]) - std::stod(row[0])));
  return gap;
}

// Of 400 uniform values, a gap of 0.13 has a chance of 3e-6.
TEST(Evidence, IsCalibratedOnlyForARightSolver) {
  EXPECT_THAT(calibration_gap(""), AllOf(testing::Gt(0), testing::Lt(0.13)));
  EXPECT_GT(calibration_gap("--plant missing-move"), 0.5);
}

TEST(Evidence, DrawsNoBandAcrossCasesThatAreLeftOut) {
  const auto figure = [](const std::string& method) {
    const Shell shell;
    std::ignore = shell.run(
        "knightwalk simulate --board 8 --start corner --steps 0..200:5 --report r --method " +
        method);
    return read_file(shell.folder() / "r/deviation.svg");
  };
  EXPECT_THAT(figure("splitting"), HasSubstr("<polygon"));
  EXPECT_THAT(figure("rosenbluth --walks 1e4"),
              AllOf(HasSubstr("<svg"), Not(HasSubstr("<polygon"))));
}

TEST(Evidence, ShowsTheErrorsTheBoardsAndTheMachine) {
  const Shell shell;
  ASSERT_EQ(
      shell.run("knightwalk validate --board 4,8 --steps 0..100 --plant rare-case-off --report r")
          .status,
      1);
  const auto errors = csv_rows(shell, "r/errors.csv");
  const auto beyond = std::count_if(errors.begin(), errors.end(),
                                    [](const auto& row) { return std::stod(row[2]) > 5.6; });
  EXPECT_THAT(beyond, AllOf(testing::Ge(1), testing::Le(2)));
  const auto boards = csv_rows(shell, "r/boards.csv");
  ASSERT_EQ(boards.size(), 2);
  EXPECT_EQ(boards[0][3], "0");
  EXPECT_THAT(std::span(boards[1]).first(5),
              testing::ElementsAre("8x8", "knight", "6464", "1", "0.001"));
  EXPECT_THAT(read_file(shell.folder() / "r/index.html"), HasSubstr(" seconds on "));
}

TEST(Evidence, MapsTheErrorAtTheFailingStepAndNoCellThatWasNotTried) {
  const Shell shell;
  ASSERT_EQ(shell
                .run("knightwalk check --board 8 --steps 99..101 --start 0,0 --start 0,1 --plant "
                     "rare-case-doubled --report r")
                .status,
            1);
  const auto cells = csv_rows(shell, "r/board.csv");
  ASSERT_EQ(cells.size(), 64);
  EXPECT_THAT(cells[0], testing::ElementsAre("0", "0", "rejected", "1"));
  EXPECT_EQ(cells[1][2], "accepted");
  EXPECT_EQ(cells[2][2], "not tried");
  EXPECT_THAT(read_file(shell.folder() / "r/board.svg"), HasSubstr("after 100 steps"));
}

TEST(Evidence, KeepsALoneHoleOfALargeBoard) {
  const Shell shell;
  ASSERT_EQ(
      shell.run("knightwalk exact --board 301 --blocked 101,103 --start 0,0 --steps 1 --report r")
          .status,
      0);
  EXPECT_THAT(csv_rows(shell, "r/lattice.csv"),
              testing::ElementsAre(testing::ElementsAre("100", "100", "0", "1", "0")));
}

TEST(Evidence, ComesAsPlainNumbers) {
  const Shell shell;
  ASSERT_EQ(shell.run("knightwalk converge --method walkers,rosenbluth --walks 1e3,1e4 --report r")
                .status,
            0);
  EXPECT_EQ(shell.run("cat r/*.csv | grep -c -e '+-' -e ',-,' -e %").out, "0\n");
  EXPECT_THAT(read_file(shell.folder() / "r/methods.csv"), HasSubstr("slope,slope_error"));
}

TEST(Tables, AreWrittenForLatexAndMarkdown) {
  EXPECT_EQ(
      program("exact 3 1000 0 0 --format latex").out,
      "\\begin{tabular}{l}\n\\hline\nprobability \\\\\n\\hline\n"
      "$8.70980981621722 \\times 10^{-603}$ \\\\\n\\hline\n\\end{tabular}\n"
      "% In every row: rows 3; cols 3; steps 1000; start 0,0; moves knight; method markov.\n");
  EXPECT_THAT(
      program("validate --board 3,4 --format markdown").out,
      AllOf(HasSubstr("| board | cases |"), HasSubstr("\n| 4x4 | 16 | 0 |"),
            HasSubstr("\n\nIn every row: moves knight; seed 1.\n"), HasSubstr("\n    PASS")));
  EXPECT_THAT(program("simulate 8 9 0 0 --confidence 0.5 --format latex").out,
              HasSubstr("confidence 0.5; seed 1."));
  EXPECT_EQ(program("check --quick --format latex").out, "");
  // A long table is not held, so it keeps all its columns and rows.
  const auto all = split(program("exact --board 101 --steps 1 --format markdown").out, "\n");
  EXPECT_EQ(all.size(), 101 * 101 + 2);
  EXPECT_THAT(all.back(), HasSubstr("| 101 | 101 | 1 | 100,100 |"));
  for (const std::string command :
       {"simulate 8 10 0 0", "lifetime 8 0 0 --steps 2", "exact 4 1 0 0 --distribution",
        "audit --quick", "check --quick --plant extra-step", "converge --walks 1e3",
        "power 8 10 0 0 --plant extra-step --walks 1e6"}) {
    const std::vector<std::string> lines = split(program(command + " --format markdown").out, "\n");
    ASSERT_GE(lines.size(), 3) << command;
    EXPECT_EQ(std::count(lines[0].begin(), lines[0].end(), '|'),
              std::count(lines[2].begin(), lines[2].end(), '|'))
        << command;
  }
}

}  // namespace
}  // namespace knightwalk::test
