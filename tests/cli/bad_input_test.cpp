#include "support/expect_error.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

TEST(BadInput, InAProblemGetsOneSentenceFromEveryCommand) {
  for (const std::string command : {"exact ", "simulate ", "validate ", "power "}) {
    expect_error(program(command + "8 10 8 0"), "the last cell is 7,7");
    expect_error(program(command + "8 10 0 0 --blocked 0,0"), "is a blocked cell");
    expect_error(program(command + "8 -1 0 0"), "number of steps must be a whole number");
    expect_error(program(command + "--steps 2.5"), "number of steps must be a whole number");
    expect_error(program(command + "0 1 0 0"), "side of a board");
    expect_error(program(command + "8 10 0"), "takes 4 values");
    expect_error(program(command + "8 10 0 0 --steps 3"), "not both");
    expect_error(program(command + "--moves queen"), "knight, king, wazir, ferz, camel or zebra");
    expect_error(program(command + "--board 8,3 --start 5,5 --format json"), "off the 3x3 board");
    expect_error(program(command + "--board-file missing"), "No such file");
  }
}

TEST(BadInput, InAnOptionNamesTheRemedy) {
  expect_error(program("simulate --walks 1e30"), "from 1 to 1e18");
  expect_error(program("simulate --walks 0"), "from 1 to 1e18");
  expect_error(program("simulate --confidence 95"), "0.95 or 95%");
  expect_error(program("simulate --simd MMX"), "choose");
  expect_error(program("simulate --threads 0"), "from 1 to 1024");
  expect_error(program("simulate --seed"), "--seed needs a value");
  expect_error(program("simulate --wakls 5"), "no option '--wakls'");
  expect_error(program("simulate --precision 0"), "1e-4 or 1%");
  expect_error(program("simulate --time 0"), "above 0");
  expect_error(program("simulate --method splitting --interval wald"), "its own interval");
  expect_error(program("simulate --method walkers --replicates 3"), "only splitting");
  expect_error(program("simulate --confidence 1e-17"), "0.95 or 95%");
  expect_error(program("validate --method auto"), "only simulate");
  expect_error(program("exact --digits 20 --method simd"), "the method fraction can do it");
  expect_error(program("lifetime 8 10 0 0"), "N ROW COL");
  expect_error(program("power --plant typo"), "missing-move, doubled-move");
  expect_error(program("validate --alpha 0"), "0.001");
  expect_error(program("validate --resolve 2"), "0.01 or 1%");
  expect_error(program("validate --method walkers,walkers"), "only once");
  expect_error(program("validate --walks reference=5"), "add it to --method");
  expect_error(program("validate --walks 1e3 --walks splitting=1e8"), "METHOD=N");
  expect_error(program("converge --method splitting --interval wald"), "leave out --interval");
  expect_error(program("check --show unresolved"), "all, failed or none");
  expect_error(program("solve"), "unknown command 'solve'");
  expect_error(program("exact --moves=$'\\e[31mred\\n'"), "\\x1b");
}

TEST(BadInput, DoesNotIncludeAPercentage) {
  const Ran ran = program("simulate 8 10 0 0 --confidence 95%");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, program("simulate 8 10 0 0").out);
}

TEST(BadInput, InABoardFileNamesTheLine) {
  const Shell shell;
  shell.write("ragged.txt", "...\n..\n...\n");
  expect_error(shell.run("knightwalk exact --board-file ragged.txt"), "line 2 of 'ragged.txt'");
}

TEST(BadInput, PastALimitIsRefusedBeforeAnyWork) {
  expect_error(program("exact 8 1e9 0 0 --method simd"), "the method markov can do it");
  expect_error(program("exact 10000 1e12 0 0"), "no method can do it");
  expect_error(program("lifetime 10000 0 0"), "smaller board");
  expect_error(program("exact 10000 1e6 0 0 --distribution"), "fewer steps");
  expect_error(program("exact --board 1..10000"), "100,000,000 cases");
  expect_error(program("simulate 25 100 12 12 --method walkers --walks 1e18"), "would take");
  expect_error(program("validate --method walkers --walks 1e15"), "would take");
  expect_error(program("power --method walkers --walks 1e3..1e18"), "would take");
  expect_error(program("simulate 10000 1e6 0 0 --method splitting"), "would take");
}

TEST(BadInput, LeavesNoReportFolderBehind) {
  EXPECT_EQ(Shell().run("knightwalk exact 3 2 9 9 --report new/folder/; ls").out, "");
}

TEST(LostOutput, IsNeverASuccess) {
  for (const std::string arguments :
       {"exact 3 2 0 0", "simulate --format json", "validate 8 10 0 0", "--help", "--version"}) {
    expect_error(program(arguments + " >/dev/full"), "No space left");
  }
  expect_error(program("exact 3 2 0 0 >&-"), "could not be written");
  expect_error(Shell().run("set -o pipefail; knightwalk exact --board 200 --format csv | true"),
               "Broken pipe");
}

TEST(Interruption, HasItsOwnExitCode) {
  const Ran ran = Shell().run(
      "timeout --preserve-status 1 knightwalk simulate 8 10 0 0 --method reference --walks 1e11");
  EXPECT_EQ(ran.status, 130);
  EXPECT_EQ(ran.out, "");
}

}  // namespace
}  // namespace knightwalk::test
