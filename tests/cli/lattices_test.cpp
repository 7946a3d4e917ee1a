// Lattices go through every command as plain boards do.
#include <nlohmann/json.hpp>

#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

nlohmann::json json_from(const Shell& shell, const std::string& arguments) {
  auto found = nlohmann::json::parse(shell.run("knightwalk " + arguments + " --format json").out);
  found.erase("run");
  return found;
}

const std::string kStudy =
    " --board 3x4x2 --blocked 1,1,1 --edges wrap --walls stay --hazard 'a b.txt' --traps 0.1,20% "
    "--layouts 12 --trap-chance 0.5 --moves wazir --moves king --start corner --steps 0..6:3 "
    "--seed 5 ";

class LatticeCommands : public testing::Test {
 protected:
  LatticeCommands() {
    shell.write("a b.txt", "0 0 0 0 0 0 0 0\n0 .9 0 0 0 0 0 0\n0 0 0 0 0 0 0 .3\n");
  }

  [[nodiscard]] Ran run(const std::string& command, const std::string& more = "") const {
    return shell.run("knightwalk " + command + kStudy + more);
  }

  Shell shell;  // NOLINT(*-non-private-*)
};

TEST_F(LatticeCommands, SweepPiecesAndDensities) {
  const auto exact = json_from(shell, "exact" + kStudy)["cases"];
  const auto simulated = json_from(shell, "simulate --method mesh" + kStudy)["cases"];
  ASSERT_EQ(exact.size(), 12);
  ASSERT_EQ(simulated.size(), 12);
  EXPECT_EQ(exact[11]["moves"], "king");
  EXPECT_EQ(exact[11]["traps"], 0.2);
  EXPECT_EQ(exact[11]["layers"], 2);
  EXPECT_EQ(exact[11]["start"], "0,0,0");
  const auto number = [](const nlohmann::json& text) { return std::stod(text.get<std::string>()); };
  EXPECT_LT(number(exact[11]["low"]), number(simulated[11]["high"]));
  EXPECT_NEAR(number(simulated[11]["estimate"]), number(exact[11]["probability"]), 1e-7);
}

TEST_F(LatticeCommands, JudgeAndReplay) {
  EXPECT_EQ(run("validate").status, 0);
  EXPECT_EQ(run("audit --engine mt19937 --quick").status, 0);
  EXPECT_EQ(run("converge --method walkers --walks 1e3 --replicates 20").status, 0);
  for (const std::string command : {"validate --plant slight-bias", "check --plant slight-bias"}) {
    const auto found = json_from(shell, command + kStudy);
    EXPECT_EQ(shell.run(found["first_failure"]["replay"].get<std::string>()).status, 1) << command;
  }
}

TEST_F(LatticeCommands, CheckTheirOwnAnswersOnlyForTheSameRules) {
  ASSERT_EQ(run("exact --format csv", "> own.csv").status, 0);
  EXPECT_THAT(run("check --answers own.csv").out, AllOf(HasSubstr("PASS"), HasSubstr("12")));
  expect_error(run("check --answers own.csv --target 2,2,0"), "line 2");
  shell.write("mine.csv", "k,row,col,layer,p\n1,0,0,0,0.5\n2,0,0,0,1/3\n");
  EXPECT_EQ(shell.run("knightwalk check --answers mine.csv --board 5x5x5 --moves wazir").status, 0);
}

TEST_F(LatticeCommands, AskAProgramInThreeDimensions) {
  shell.write("mine",
              "while read -r a b c k r s t; do knightwalk exact --board ${a}x${b}x$c --steps $k "
              "--start $r,$s,$t --moves king; done");
  const std::string check = "knightwalk check --board 2x1x3 --steps 2 --solver 'sh mine' --moves ";
  EXPECT_EQ(shell.run(check + "king").status, 0);
  EXPECT_EQ(shell.run(check + "wazir").status, 1);
  expect_error(run("check --solver 'sh mine'"), "layouts");
}

TEST_F(LatticeCommands, ResumeAndReportFromAStoreAlone) {
  const std::string simulate = "simulate --method walkers --walks 1e4 --format csv";
  const std::string whole = run(simulate).out;
  for (const char* shard : {"1/2 --store one", "2/2 --store two"})
    EXPECT_NE(run(simulate, std::string("--shard ") + shard).out, whole);
  EXPECT_EQ(shell
                .run("rm 'a b.txt'; knightwalk merge one two --store both >&2 && "
                     "knightwalk report both --format csv")
                .out,
            whole);
}

TEST_F(LatticeCommands, DrawTheBoardAndTheDensities) {
  ASSERT_EQ(run("exact --report exact").status, 0);
  EXPECT_THAT(read_file(shell.folder() / "exact/lattice.csv"), HasSubstr("hazard"));
  EXPECT_THAT(read_file(shell.folder() / "exact/density.svg"), HasSubstr("density of traps"));
  ASSERT_EQ(run("lifetime --report ends").status, 0);
  EXPECT_THAT(read_file(shell.folder() / "ends/first-passage.svg"), HasSubstr("ending"));
}

TEST(Landscapes, ReplayAndReportFromAStoreAlone) {
  const Shell shell;
  shell.write("c.txt", "1 2 0.5 1\n3 0 7 1\n1 1 2 40\n");
  const std::string problem =
      " --conductance c.txt --edges wrap,redraw --blocked 0..1,3 --walls stay --moves king "
      "--target 0..2,0 --first-return --start 1..2,0..3 --steps 3";
  const auto exact = json_from(shell, "exact" + problem)["cases"];
  ASSERT_EQ(exact.size(), 7);
  EXPECT_EQ(exact[0]["edges"], "wrap,redraw");
  EXPECT_EQ(exact[0]["target"], "0..2,0");
  EXPECT_EQ(exact[0]["first_return"], 1);
  const std::string replay =
      json_from(shell, "check --plant extra-step" + problem)["first_failure"]["replay"];
  EXPECT_THAT(replay, AllOf(HasSubstr("--blocked 0..1,3 --target 0..2,0 --first-return --edges"),
                            HasSubstr("--conductance c.txt")));
  EXPECT_EQ(shell.run(replay).status, 1);
  const Ran stored = shell.run("knightwalk validate --store s --show all --format csv" + problem);
  EXPECT_EQ(stored.status, 0);
  std::filesystem::remove(shell.folder() / "c.txt");
  EXPECT_EQ(shell.run("knightwalk report s --show all --format csv").out, stored.out);
}

TEST(Conductances, ShareTheBoardWithHazardsAndBlockCellsWithoutData) {
  const Shell shell;
  shell.write(
      "c.asc",
      "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n-9 0.1 0.3\n");
  shell.write("h.txt", "0 0 0.5\n");
  shell.write("bad.txt", "1 2\n1 -2\n");
  shell.write("square.txt", "1 2\n1 2\n");
  const std::string exact =
      "knightwalk exact --moves '0:1 0:-1' --start 0,1 --steps 1 --method fraction --conductance ";
  EXPECT_THAT(shell.run(exact + "c.asc").out, HasSubstr("3/4"));
  EXPECT_THAT(shell.run(exact + "c.asc --hazard h.txt").out, HasSubstr("3/8"));
  expect_error(shell.run(exact + "bad.txt"), "line 2");
  expect_error(shell.run(exact + "square.txt --hazard h.txt"), "1x3");
}

TEST(Lifetime, AddsACaseForEachStep) {
  const auto cases = json_from(Shell(), "lifetime 3 0 0 --steps 2")["cases"];
  ASSERT_EQ(cases.size(), 3);
  EXPECT_FALSE(cases[0].contains("steps"));
  EXPECT_EQ(cases[2]["steps"], 2);
  EXPECT_EQ(cases[2]["chance"], "0.1875");
  EXPECT_FALSE(cases[2].contains("mean"));
  EXPECT_THAT(program("lifetime 5 0 0 --edges wrap").out, HasSubstr("The mean is inf because"));
}

TEST(Traps, HaveAnIntervalThatKnowsTheValueWithoutThem) {
  const auto mean = json_from(Shell(), "lifetime 6 3 3 --edges wrap --traps 20%")["cases"][0];
  EXPECT_NE(mean["mean"], "inf");
  EXPECT_EQ(mean["high"], "inf");
  const auto rare = json_from(Shell(), "exact 8 100 0 0 --traps 10%")["cases"][0];
  EXPECT_EQ(rare["interval"], "distribution-free");
  EXPECT_LT(std::stod(rare["high"].get<std::string>()), 1.2e-14);
}

// Only a layout with no trap in the 11 cells to the right lets most walks through. One in 2,048 is
// such, and it holds nearly all of the mean, which an enumeration puts at 4.885e-4.
TEST(Traps, HaveAnIntervalThatAllowsForALayoutThatWasNeverDrawn) {
  for (const std::string command : {"exact", "simulate"}) {
    const auto found =
        json_from(Shell(), command +
                               " --board 1x15 --moves='0:1*1000 0:-1' --target "
                               "'0,0 0,14' --start 0,2 --traps 50% --steps 20")["cases"][0];
    EXPECT_LT(std::stod(found["low"].get<std::string>()), 4.885e-4);
    EXPECT_GT(std::stod(found["high"].get<std::string>()), 4.885e-4);
  }
}

TEST(Lifetime, GivesItsChancesWithoutTheMeanOnALargeBox) {
  const auto cases = json_from(
      Shell(), "lifetime --board 60x60x60 --moves wazir --start corner --steps 1")["cases"];
  EXPECT_FALSE(cases[0].contains("mean"));
  EXPECT_EQ(cases[1]["chance"], "0.5");
}

TEST(LatticeOptions, AreRefusedWithTheRemedy) {
  expect_error(program("exact --board 4x5x6 --start 1,2"), "ROW,COL,LAYER");
  expect_error(program("exact --board 4x5x6 --blocked 1,2"), "ROW,COL,LAYER");
  expect_error(program("exact --board 4x5x6 --moves 1:2"), "1:0:-1");
  expect_error(program("exact --board 8,4x5x6"), "a run of its own");
  expect_error(program("exact --board 4x5x6 --edges wrap,lose"), "wrap,wrap,lose");
  expect_error(program("exact --start 0..8,0"), "start 8,0 is off");
  expect_error(program("exact --first-return"), "--target");
  expect_error(program("exact --walls wrap"), "redraw");
  expect_error(program("exact --traps 1.5"), "0 to 1");
  expect_error(program("exact --traps 0,01"), "a point");
  expect_error(program("exact --layouts 5"), "--traps");
  expect_error(program("simulate --traps 0.1 --precision 1%"), "--layouts");
  expect_error(program("exact --edges wrap --method simd"), "table");
}

}  // namespace
}  // namespace knightwalk::test
