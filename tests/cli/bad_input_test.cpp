#include "support/expect_error.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

#include <fmt/format.h>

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
  expect_error(program("simulate --seed 1 --seed 2"), "--seed is given twice");
  expect_error(program("simulate --wakls 5"), "no option '--wakls'");
  expect_error(program("simulate --precision 0"), "1e-4 or 1%");
  expect_error(program("simulate --time 0"), "above 0");
  expect_error(program("simulate --method splitting --interval wald"), "its own interval");
  expect_error(program("simulate --method walkers --replicates 3"), "takes no replicates");
  expect_error(program("simulate --confidence 1e-17"), "0.95 or 95%");
  expect_error(program("converge --method auto"), "only simulate and validate");
  expect_error(program("validate --method auto,mesh"), "stands alone");
  expect_error(program("exact --digits 20 --method simd"), "the method fraction can do it");
  expect_error(program("lifetime 8 10 0 0"), "N ROW COL");
  expect_error(program("power --plant typo"), "missing-move, doubled-move");
  expect_error(program("validate --alpha 0"), "0.001");
  expect_error(program("validate --resolve 2"), "0.01 or 1%");
  expect_error(program("validate --method walkers,walkers"), "only once");
  expect_error(program("validate --walks reference=5"), "add it to --method");
  expect_error(program("validate --walks mesh=5 --walks splitting=1e8"), "add it to --method");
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
  expect_error(program("exact 10000 1e6 0 0 --distribution"), "shorter horizon");
  expect_error(program("exact --board 1..10000"), "100,000,000 cases");
  expect_error(program("simulate 25 100 12 12 --method walkers --walks 1e18"), "would take");
  expect_error(program("validate --method walkers --walks 1e15"), "would take");
  expect_error(program("power --method walkers --walks 1e3..1e18"), "would take");
  expect_error(program("simulate 10000 1e6 0 0 --method splitting"), "would take");
}

TEST(BadInput, LeavesNoReportFolderBehind) {
  expect_error(
      Shell().run("knightwalk exact 3 2 9 9 --report new/folder/; status=$?; ls; exit $status"),
      "off the 3x3 board");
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

TEST(Interruption, FromTheTerminalStopsAShellLoop) {
  const Shell shell;
  shell.write("press.py", R"py(import os, pty, sys, time
try:
    child, terminal = pty.fork()
except OSError:
    sys.exit(77)
if child == 0:
    os.execvp("bash", ["bash", "-c", "knightwalk simulate 8 10 0 0 --method reference "
                       "--walks 1e11 --store s; touch went-on"])
while not os.path.exists("s") or os.path.getsize("s") < 600:
    time.sleep(0.01)
os.write(terminal, b"\x03")
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), os.path.exists("went-on"))
)py");
  const Ran ran = shell.run("env --default-signal=INT python3 press.py");
  if (ran.status == 77) GTEST_SKIP() << "no terminal can be opened here";
  EXPECT_EQ(ran.out, "-2 False\n");
  EXPECT_THAT(shell.run("knightwalk report s").err, HasSubstr("The original command resumes"));
}

TEST(Interruption, FromAProgramIsAnExitCode) {
  const Shell shell;
  shell.write("send.py", R"py(import os, signal, subprocess, time
run = subprocess.Popen("knightwalk simulate 8 10 0 0 --method reference --walks 1e11 --store s".split())
while not os.path.exists("s"):
    time.sleep(0.01)
run.send_signal(signal.SIGINT)
print(run.wait())
)py");
  EXPECT_EQ(shell.run("env --default-signal=INT python3 send.py").out, "130\n");
}

TEST(Refusal, NamesAMethodOnlyIfThatWorks) {
  for (const std::string command :
       {"validate 8 2e6 0 0 --exact-method markov", "converge 8 2e6 0 0 --method splitting",
        "validate 10000 1e6 0 0", "check 8 2e6 0 0 --plant slight-bias", "power 8 2e6 0 0",
        "simulate 10000 1e6 5000 5000 --method walkers --walks 1e18",
        "simulate 10000 1e6 5000 5000 --method walkers --time 0.01 --moves 0:0*999999,0:1"}) {
    const Ran ran = program(command);
    expect_error(ran, "; a");
    EXPECT_THAT(ran.err.substr(ran.err.find(';')), Not(HasSubstr("method"))) << command;
  }
  for (const auto& refused : {std::pair("exact 8 1e9 0 0 --method ", "simd"),
                              {"simulate 25 100 12 12 --walks 1e18 --method ", "walkers"},
                              {"simulate 1000 1e5 0 0 --time 4 --method ", "splitting"}}) {
    const Ran ran = Shell().run(fmt::format(
        R"(other=$(knightwalk {0}{1} 2>&1 | sed -n 's/.*the method \(.*\) can do it/\1/p'); knightwalk {0}$other)",
        refused.first, refused.second));
    EXPECT_EQ(ran.status, 0) << refused.first << ran.err;
  }
}

}  // namespace
}  // namespace knightwalk::test
