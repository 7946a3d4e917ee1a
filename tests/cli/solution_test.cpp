// Source files on trial, classes of simulators, and programs with the habits of contests.
#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/expect_error.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr auto kSolutions = KNIGHTWALK_SOURCE_FOLDER "/tests/programs/solutions/";

/// The imports and the function survival() of the example, without its main program.
std::string survival_source() {
  const std::string source = read_file(KNIGHTWALK_SOURCE_FOLDER "/examples/solver.py");
  return source.substr(0, source.find("if __name__"));
}

std::string python_function(const std::string& body) {
  return fmt::format("{}def knight_probability(n, k, r, c):\n    {}\n", survival_source(), body);
}

class EachLanguage : public testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(EachLanguage, PassesWhenRightAndFailsAtTheSmallestCaseWhenNot) {
  const auto [file, compiler] = GetParam();
  const Shell shell;
  if (std::getenv("KNIGHTWALK_ALL_LANGUAGES") == nullptr &&
      shell.run("command -v " + compiler).status != 0)
    GTEST_SKIP() << "./test --all installs " << compiler;
  const Ran right = shell.run(
      fmt::format("mkdir tmp; TMPDIR=tmp knightwalk check --solution '{}{}'", kSolutions, file));
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_EQ(shell.run("ls tmp").out, "");

  const Ran wrong =
      shell.run(fmt::format("sed 's/c >= 0/c > 0/' '{0}{1}' >{1}; knightwalk check --board 1..6 "
                            "--steps 0..4 --solution {1}",
                            kSolutions, file));
  EXPECT_EQ(wrong.status, 1) << wrong.err;
  // A recursion also tests its start against the wrong edge.
  const bool goes_forwards = file == "knight.c" || file == "knight.rs";
  EXPECT_THAT(wrong.out, AllOf(HasSubstr(goes_forwards ? "on 3x3 from 0,1, 1 step."
                                                       : "on 1x1 from 0,0, 0 steps."),
                               HasSubstr("an edge is off by one")));

  const Ran broken =
      shell.run(fmt::format("echo ') (' >>{0}; knightwalk check --solution {0}", file));
  EXPECT_EQ(broken.status, 4);
  EXPECT_THAT(broken.err, AllOf(HasSubstr("The compiler says"), HasSubstr("does not compile")));
}

INSTANTIATE_TEST_SUITE_P(
    , EachLanguage,
    testing::Values(std::pair("knight.py", "python3"), std::pair("knight.c", "cc"),
                    std::pair("knight.cc", "c++"), std::pair("Knight.java", "javac"),
                    std::pair("knight.js", "node"), std::pair("knight.go", "go"),
                    std::pair("knight.rs", "rustc")),
    [](const auto& tried) { return tried.param.first.substr(tried.param.first.find('.') + 1); });

TEST(Solution, IsToldWhatIsMissing) {
  const Shell shell;
  shell.write("it's {n}.py",
              survival_source() + "def chance(n, r, c, k): return survival(n, k, r, c)");
  const std::string command = "knightwalk check --board 4 --steps 2,3 --solution \"it's {n}.py\" ";
  EXPECT_THAT(shell.run(command).err, HasSubstr("--function"));
  EXPECT_EQ(shell.run(command + "--function chance --ask '{n} {row} {col} {k}'").status, 0);
  EXPECT_EQ(shell.run(command + "--function chance | sed -n 's/ *replay//p' | sh").status, 1);
  EXPECT_THAT(
      shell
          .run("mkdir bin; ln -s /bin/sh $(command -v knightwalk bwrap) bin; PATH=$PWD/bin " +
               command + "--function chance")
          .err,
      HasSubstr("needs the program 'python3'"));
  expect_error(shell.run("touch a.rb; knightwalk check --solution a.rb"), "Rust (.rs)");
  expect_error(shell.run("knightwalk check --solution none.py"), "check the path");
  expect_error(shell.run(command + "--function 'a;b'"), "bare name");
  expect_error(shell.run("knightwalk check --board 4x5 --solution *.py"), "rectangle");
}

TEST(Solution, TakesAnyListOfWholeNumbers) {
  const Shell shell;
  shell.write("a.c",
              "double f(int r, int c, int k) { return k ? (r == 1 && c == 1 ? 0 : 0.25) : 1; }");
  const std::string command = "knightwalk check --solution a.c --function f --steps 0,1 ";
  EXPECT_EQ(shell.run(command + "--board 3 --ask '{row} {col} {k}'").status, 0);
  EXPECT_EQ(shell.run(command + "--board 3 --ask '{k} {col} {row}'").status, 1);
  expect_error(shell.run(command + "--board 3,4 --ask '{row} {col} {k}'"), "add {n}");
  expect_error(shell.run(command + "--board 3 --ask '{start} {k}'"), "the start '0,0' is none");
  for (const char* ask : {"'{moves} {k}'", "'k={k}'", "'{row}{col}'", "' '"})
    expect_error(shell.run(command + "--ask " + ask), "each a whole number or a placeholder");
}

TEST(Solution, IsNotFailedForALoneSurvivorThatLooksLikeAnEstimate) {
  const Shell shell;
  shell.write("a.c", "int simulate(int walks) { return 1; }");
  expect_error(shell.run("knightwalk audit 3 8 0 0 --walks 1000 --solution a.c --ask {walks}"),
               "with --reply");
}

TEST(Solution, IsWrongIfItReturnsNoNumber) {
  const Shell shell;
  shell.write("mine.py", "def knightProbability(n, k, r, c): pass");
  EXPECT_EQ(check(grid_of({}), solution_solver(shell.folder() / "mine.py")).first_failure->got_text,
            "'NoneType'");
}

TEST(Solution, ServesAValidation) {
  const Shell shell;
  shell.write("mine.py",
              python_function("return survival(n, k, r, c) * (1.001 if k == 99 else 1)"));
  const Ran ran = shell.run("knightwalk validate --solution mine.py --method mesh --store s");
  EXPECT_THAT(ran.out, HasSubstr("3x3 from 0,0, 99 steps"));
  EXPECT_EQ(shell.run("knightwalk report s").status, 1);
}

TEST(Solutions, GetARowEachWhateverTheOthersDo) {
  const Shell shell;
  ASSERT_EQ(shell.run("mkdir -p class/late; touch class/notes.txt").status, 0);
  shell.write("class/a.py", python_function("return survival(n, k, r, c)"));
  shell.write("class/=<b>.py", python_function("return 1 - survival(n, k, r, c)"));
  shell.write("class/crash.py",
              python_function("return survival(n, k, r, c) if k < 2 else 1 // 0"));
  shell.write("class/late/hang.py",
              python_function("while k > 2: pass\n    return survival(n, k, r, c)"));
  shell.write("class/typo.py", "def knightProbability(:");
  const std::string command =
      "knightwalk check --board 3..5 --steps 0..3 --timeout 2 --solution class ";
  const Ran ran = shell.run(command + "--format json --report out");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(nlohmann::json::parse(ran.out)["warnings"].dump(), HasSubstr("notes.txt"));
  const auto solvers = nlohmann::json::parse(ran.out)["solvers"];
  std::string verdicts;
  for (const auto& solver : solvers)
    verdicts +=
        solver["name"].get<std::string>() + ' ' + solver["verdict"].get<std::string>() + '\n';
  EXPECT_EQ(verdicts,
            "class/=<b>.py fail\nclass/a.py pass\nclass/crash.py inconclusive\nclass/late/hang.py "
            "inconclusive\nclass/typo.py inconclusive\n");
  EXPECT_EQ(solvers[0]["first_failure"]["likely_bugs"][0], "chance-of-loss");
  EXPECT_THAT(solvers[3]["solver_error"]["message"].get<std::string>(),
              AllOf(HasSubstr("right in the 27 cases before"), HasSubstr("--steps 0..2")));
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"),
              AllOf(HasSubstr("ZeroDivisionError"), HasSubstr("notes.txt"), Not(HasSubstr("<b>"))));

  EXPECT_THAT(shell.run("rm -r class/late; " + command).out,
              testing::ContainsRegex(
                  "b>.py +fail +[0-9]+ of 200 +3x3 from 0,0, 0 steps +each answer is 1 - p"));
  EXPECT_THAT(shell
                  .run("cd class; " + command.substr(0, command.size() - 6) +
                       "=*.py --solution a.py --format csv")
                  .out,
              HasSubstr("'=<b>.py"));
  EXPECT_EQ(shell.run(command + "--format junit | xmllint --xpath 'count(//testcase/error)' -").out,
            "2\n");
  EXPECT_EQ(shell.run("rm class/=*; " + command).status, 4);
  EXPECT_EQ(shell.run("rm class/[ct]*; " + command).status, 0);
}

/// A fair game between 0 and 10, in ruin.csv.
class RuinClass : public testing::Test {
 protected:
  RuinClass() {
    std::string rows = "from,to,p\n";
    for (int purse = 1; purse < 10; ++purse)
      rows += fmt::format("{0},{1},0.5\n{0},{2},0.5\n", purse, purse - 1, purse + 1);
    shell.write("ruin.csv", rows);
  }

  /// A right simulator in C, with one piece of its text replaced.
  void hand_in(const std::string& name, const std::string& right = "",
               const std::string& wrong = "") const {
    std::string source = R"(
static uint64_t state;
static int draw(int n) {
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  return ((z ^ z >> 27) * 0x94d049bb133111eb >> 32) * n >> 32;
}
double simulate(int stake, int games, long seed) {
  state = seed;
  double won = 0;
  for (int game = 0; game < games; ++game) {
    int purse = stake;
    for (int t = 0; 0 < purse && purse < 10; ++t) purse += draw(1000) < 500 ? 1 : -1;
    won += purse == 10;
  }
  return won;
})";
    shell.write(name, source.replace(source.find(right), right.size(), wrong));
  }

  [[nodiscard]] Ran run(const std::string& command, const std::string& options) const {
    return shell.run(
        fmt::format("knightwalk {} --chain ruin.csv --target 10 {}", command, options));
  }

  /// "NAME VERDICT FAILED-TEST LIKELY-BUG ..." for each simulator.
  static std::vector<std::string> grades_in(const Ran& ran) {
    std::vector<std::string> grades;
    const auto json = nlohmann::json::parse(ran.out);
    for (const auto& one : json["simulators"]) {
      std::string grade = one["name"].get<std::string>() + ' ' + one["verdict"].get<std::string>();
      if (!one["first_failure"].is_null())
        grade += ' ' + one["first_failure"]["test"].get<std::string>();
      for (const auto& bug : one["likely_bugs"]) grade += ' ' + bug.get<std::string>();
      grades.push_back(grade);
    }
    return grades;
  }

  Shell shell;
};

// Each of the three right ones fails with a chance of at most 1e-3.
TEST_F(RuinClass, GradesTenSimulatorsWithOneCommand) {
  std::filesystem::create_directory(shell.folder() / "class");
  hand_in("class/a.c");
  hand_in("class/b.c", "return won", "return won / games");
  hand_in("class/c.c", "draw(1000) < 500 ? 1 : -1", "draw(3) - 1");
  hand_in("class/d.c", "< 500", "<= 502");
  hand_in("class/e.c", "purse < 10;", "purse < 10 && t < 50;");
  hand_in("class/f.c", "purse == 10", "purse == 0");
  hand_in("class/g.c", "state = seed", "state = 42");
  hand_in("class/h.c", "won += purse == 10", "won += 2 * (purse == 10), ++game");
  hand_in("class/i.c", "0 < purse", "0 <= purse");
  hand_in("class/j.c", "state = seed", "state = seed; if (stake == 7) abort()");
  const Ran ran = run("audit",
                      "--steps inf --start 2,7 --walks 5000 --replicates 60 --solution class "
                      "--format json --report out");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(grades_in(ran),
              testing::ElementsAre(
                  "class/a.c pass", "class/b.c pass", "class/c.c pass", "class/d.c fail bias",
                  "class/e.c fail bias step-cap", "class/f.c fail bias chance-of-loss wrong-end",
                  "class/g.c fail independence ignored-seed", "class/h.c fail spread shared-seed",
                  "class/i.c fail bias", "class/j.c inconclusive"));
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"), HasSubstr("it crashed"));
  const auto json = nlohmann::json::parse(ran.out);
  EXPECT_EQ(shell.run(json["simulators"][3]["first_failure"]["replay"].get<std::string>()).status,
            1);
}

TEST_F(RuinClass, SuggestsTheHorizonThatWasForgotten) {
  hand_in("a.c");
  const std::string options =
      "--start 3 --quick --solution a.c --unconfined --ask '{start} {walks} {seed}' ";
  EXPECT_THAT(run("audit", options).out,
              AllOf(HasSubstr("other-horizon"), HasSubstr("give --steps inf")));
  // The kind of a program's reply must be found first.
  EXPECT_THAT(
      run("audit", "--start 3 --walks 1000 --simulator 'while read l; do echo 300; done'").out,
      HasSubstr("give --steps inf"));
}

TEST_F(RuinClass, NamesTheQuestionThatASolverAnswers) {
  const auto said_of = [&](const std::string& question) {
    const Ran answers = shell.run("knightwalk exact --chain ruin.csv --format csv " + question);
    std::istringstream rows(answers.out);
    std::string header;
    std::getline(rows, header);
    const std::vector<std::string> names = split(header, ",");
    const auto column = std::ranges::find(names, "probability") - names.begin();
    std::string vector;
    for (std::string row; std::getline(rows, row);) vector += split(row, ",").at(column) + '\n';
    shell.write("theirs.txt", vector);
    return run("check", "--steps 12 --answers theirs.txt").out;
  };
  EXPECT_THAT(said_of("--target 0 --steps 12"),
              HasSubstr("wrong-end: it gives the chance of ending in '0'"));
  EXPECT_THAT(said_of("--target 10 --steps inf"), HasSubstr("give --steps inf"));
  EXPECT_THAT(said_of("--target 10 --steps 37"), HasSubstr("give --steps 37"));
  EXPECT_THAT(said_of("--target 10 --steps 13"), HasSubstr("a step too many"));
  EXPECT_THAT(said_of("--target 9 --steps 12"),
              AllOf(HasSubstr("FAIL"), Not(HasSubstr("mistake"))));
}

// The right program fails with a chance of at most 1e-3.
TEST_F(RuinClass, GradesSeveralProgramsWhateverEachDoes) {
  shell.write("coin.py", R"(import random, sys
for line in sys.stdin:
    draw = random.Random(int(line.split()[3])).random
    print("Won", sum(draw() < float(sys.argv[1]) for _ in range(200)), "of 200 games"))");
  const auto winning = [](double chance) {
    return fmt::format(" --simulator 'python3 -S coin.py {}'", chance);
  };
  const std::string options = "--steps inf --start 3 --walks 200 --replicates 96" + winning(0.3);
  const Ran ran = run("audit", options + winning(0.3) + winning(0.7) + " --format json");
  EXPECT_EQ(ran.status, 4);
  EXPECT_THAT(grades_in(ran), testing::ElementsAre(HasSubstr("0.3 pass"), HasSubstr("0.3 (2) pass"),
                                                   HasSubstr("0.7 inconclusive")));
  EXPECT_THAT(ran.out, HasSubstr("fits 1 - p"));
  EXPECT_EQ(run("audit", options + winning(0.3)).status, 0);
  EXPECT_EQ(run("audit", options + winning(0.3) + " --resolve 1%").status, 3);
  EXPECT_EQ(run("audit", options + winning(0.35) + " --simulator false").status, 1);
  expect_error(run("audit", options + winning(0.3) + " --show all"), "name one");
}

TEST_F(RuinClass, JudgesATableNameByName) {
  // Pooled, the errors of the last two would cancel.
  const std::string rows =
      "Student,state,walks,survivors\nZoe,3,10000,3011\n=<b>,3,10000,3300\n"
      "\"Li, Bo\",3,10000,2700\nZoe,6,10000,5980\n";
  const std::string options = "--steps inf --results runs.csv ";
  shell.write("runs.csv", rows);
  const Ran ran = run("audit", options + "--format json");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(grades_in(ran), testing::ElementsAre("Zoe pass", testing::StartsWith("=<b> fail"),
                                                   testing::StartsWith("Li, Bo fail")));
  EXPECT_THAT(run("audit", options + "--format csv").out, HasSubstr(R"(" =<b>",fail,bias,)"));
  EXPECT_EQ(
      run("audit",
          options +
              "--format junit | xmllint --xpath 'count(//testcase[@name=\"=<b>\"]/failure)' -")
          .out,
      "1\n");

  shell.write("old.json", ran.out);
  shell.write("runs.csv", rows + "Zoe,8,10000,5000\n");
  shell.write("new.json", run("audit", options + "--format json").out);
  EXPECT_THAT(shell.run("knightwalk compare old.json new.json").out, HasSubstr("Zoe"));
  shell.write("runs.csv", rows + ",8,10000,8000\n");
  expect_error(run("audit", options), "some rows have a name");
}

Ran check_script(const std::string& code, const std::string& options = "") {
  const Shell shell;
  shell.write("it.py", survival_source() + code);
  return shell.run("knightwalk check --board 3 --start 0,0 --steps 0..3 --solver 'python3 it.py' " +
                   options);
}

TEST(ContestProgram, MayAnswerOneCaseReadACountOrReadAValueALine) {
  const Ran once = check_script("print(survival(*map(int, input().split())))");
  EXPECT_EQ(once.status, 0);
  EXPECT_THAT(once.err, HasSubstr("once for each case"));
  EXPECT_EQ(check_script(
                "for _ in range(int(input())): print(survival(*[int(input()) for _ in range(4)]))",
                R"(--count-first --ask '{n}\n{k}\n{row}\n{col}')")
                .status,
            0);
}

TEST(ContestProgram, MayAnswerInASentence) {
  const auto status_of = [](const std::string& line) {
    return check_script("for line in sys.stdin: p = survival(*map(int, line.split())); print(f'" +
                        line + "')")
        .status;
  };
  for (const char* line : {"The chance is {p}.", "Case #7: {p}", "P(3, 2) = {p:e}",
                           "about {100 * p} % stay", "{p:.9f} after 3 moves"})
    EXPECT_EQ(status_of(line), 0) << line;
  for (const char* line : {"{p} or 0.5", "ValueError: {p}", "{p} {p}"})
    EXPECT_EQ(status_of(line), 4) << line;
}

TEST(ContestProgram, ThatIgnoresItsInputIsToldSo) {
  for (const char* code : {"", "print(0.5); print(0.25)"}) {
    const Ran ran = check_script(code);
    EXPECT_EQ(ran.status, 4);
    EXPECT_THAT(ran.err, AllOf(HasSubstr("ignores its input"), HasSubstr("--solution")));
  }
}

std::string mistakes_in(const Solver& solver, const Cases& cases) {
  std::string names;
  for (const LikelyMistake& mistake : check(cases, solver).diagnosis.likely_mistakes)
    names += mistake.name + ' ';
  return names;
}

/// A forward table, on which the cells from `first` to before `n + beyond` count as the board.
double with_edges(int n, int k, int row, int col, Cell first, Cell beyond,
                  bool only_at_the_end = false) {
  const auto is_on = [&](Cell cell) {
    return cell.row >= first.row && cell.col >= first.col && cell.row < n + beyond.row &&
           cell.col < n + beyond.col;
  };
  const Moves knight;
  std::map<Cell, double> now{{{row, col}, 1}};
  for (; k > 0; --k) {
    std::map<Cell, double> next;
    for (const auto& entry : now) {
      for (const Move& move : knight.list()) {
        const Cell to{entry.first.row + move.rows, entry.first.col + move.cols};
        if (is_on(to) || (only_at_the_end && k > 1)) next[to] += entry.second / 8;
      }
    }
    now = next;
  }
  double sum = 0;
  for (const auto& entry : now) sum += entry.second;
  return sum;
}

TEST(Diagnosis, NamesEachCommonMistakeAndNoOther) {
  const Grid grid{.boards = parse_boards("4..6"), .steps = Steps::range(0, 4)};
  const auto edges = [](Cell first, Cell beyond, bool is_late = false) {
    return [=](int n, int k, int row, int col) {
      return with_edges(n, k, row, col, first, beyond, is_late);
    };
  };
  EXPECT_EQ(mistakes_in(edges({1, 0}, {0, 0}), grid), "edge-off-by-one ");
  EXPECT_EQ(mistakes_in(edges({0, 1}, {1, 0}), grid), "edge-off-by-one ");
  EXPECT_EQ(mistakes_in(edges({1, 1}, {1, 1}), grid), "starts-from-one ");
  EXPECT_EQ(mistakes_in(edges({0, 0}, {0, 0}, true), grid), "late-edge ");
  EXPECT_EQ(mistakes_in([](int n, int k, int row,
                           int col) { return probability(n, std::max(0, k - 1), row, col); },
                        grid),
            "missing-step ");
  EXPECT_EQ(
      mistakes_in([](const Problem& problem) { return 1 - solve(problem).to_double(); }, grid),
      "chance-of-loss ");
  // A step too few and moves that are drawn again both give 1 here.
  EXPECT_EQ(mistakes_in([](const Problem& /*problem*/) { return 1.0; },
                        grid_of(Problem{Board(4), {}, {1, 2}, 1})),
            "");
}

TEST(Diagnosis, TellsAFloatThatIsPrintedAsOneFromRounding) {
  const Shell shell;
  const auto said_of = [&](const std::string& answer) {
    shell.write("it.py", python_function("import struct; p = survival(n, k, r, c); f = lambda x: "
                                         "struct.unpack('f', struct.pack('f', x))[0]\n    return " +
                                         answer));
    return shell.run("knightwalk check --board 8 --steps 10..20 --show none --solution it.py").out;
  };
  EXPECT_THAT(said_of("next(x for d in range(10) if f(x := float(f'{f(p):.{d}e}')) == f(p))"),
              HasSubstr("single precision"));
  EXPECT_THAT(said_of("float(f'{p:.6g}')"),
              AllOf(HasSubstr("--as-written"), Not(HasSubstr("single precision"))));
}

}  // namespace
}  // namespace knightwalk::test
