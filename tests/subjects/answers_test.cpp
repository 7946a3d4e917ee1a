#include <algorithm>
#include <set>
#include <sstream>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace knightwalk::test {
namespace {

CheckVerdict check_text(const std::string& text, const AnswerContext& context = {}) {
  std::stringbuf bytes(text);
  const AnswerFile file(bytes, "file", context);
  return check(file.cases(), file.solver());
}

std::string fault_in(const std::string& text) {
  return refusal([&] { return check_text(text); });
}

std::string as_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide.append(1, letter).append(1, '\0');
  return wide;
}

TEST(AnswerFile, ReadsTheSameHoweverItWasSaved) {
  // The second answer is wrong in each, so a row that got lost shows.
  for (
      const std::string& text : std::vector<std::string>{
          "n,k,row,col,probability\n3,2,0,0,0.0625\n8,1,0,1,0.5",
          "\xEF\xBB\xBFSize;Moves;R;C;P\r\n3;2;0;0;0,0625\r\n;;;;\r\n8;1;0;1;0,5\r\n",
          as_utf16("Answer\tColumn\tRow\tSteps\tN\r\n6.25E-02\t0\t0\t2\t3\r\n50%\t1\t0\t1\t8\r\n"),
          ("My results, 2026\n\nnote,n,k,row,col,expected\n# easy\n"
           "\"a, b\",3,2,0,0,1/16\n,8,1,0,1,.5\n"),
          "```\n  3  2 0 0 0.0625\n  \uFF18  1 0 1 0.5\n```",
          "3,2,0,0,0.0625\r3,2,0,0,1/16\r8,1,0,1,0.5\r",
          "   n  k  row  col       p\n0  3  2    0    0  0.0625\n1  8  1    0    1  0.5000\n",
          "sep=;\n% mine\nn;k;r;c;p\n3;2;0;0;0,0625\n8;1;0;1;0,5\n",
          "[Run 3]\n8x8,1,0,1,0.5 # odd\n3,2,0,0,0.0625 // fine\n",
          "n,k,x,y,p (%)\n3,2,0,0,6.25\nn,k,x,y,p (%)\n8.0,1,0,1,50\n",
          "| n | k | start | p |\n|---|---|---|---|\n| 3 | 2 | a3 | 0.0625 |\n|8|1|b8|0.5|\n",
          R"([{"n": 3, "k": 2, "r": 0, "c": 0, "p": 0.0625}, {"p": "0.5", "n": 8, "k": 1, "r": 0, "c": 1}])"}) {
    const CheckVerdict verdict = check_text(text);
    EXPECT_EQ(verdict.cases, 2) << text;
    ASSERT_EQ(verdict.rejected, 1) << text;
    EXPECT_EQ(verdict.first_failure->problem, (Case{.start = {0, 1}, .question = 1})) << text;
    EXPECT_EQ(verdict.first_failure->got, 0.5) << text;
  }
}

TEST(AnswerFile, NamesTheLineOfWhatIsAmbiguous) {
  EXPECT_THAT(fault_in("rows,cols,k,x,y,p\n3,5,1,0,1,0.25\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("x and y")));
  EXPECT_THAT(fault_in("3 2 0 0 0.0625\n\n3 2 0 0 0.5\n"),
              AllOf(HasSubstr("line 3"), HasSubstr("line 1")));
  EXPECT_THAT(fault_in("3 2 0 0 1\n3 2 3 3 1\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("count from 0")));
  EXPECT_THAT(fault_in("n,k,row,col,p\n3,2,0,0,0,0625\n"), HasSubstr("6 fields where 5"));
  EXPECT_THAT(fault_in("3 2 0 0 1\n#REF! 2 0 0 1\n"), HasSubstr("line 2"));
  EXPECT_THAT(fault_in("n,k,row,col,expected,actual\n3,2,0,0,0.0625,1\n"),
              HasSubstr("mean the same"));
  EXPECT_THAT(fault_in("id,n,k,r,c,p\n#1,3,2,0,0,1\n2,3,0,0,0,1\n"),
              HasSubstr("comment or a case"));
  EXPECT_THAT(fault_in("3,two,0,0,1\n3,0,0,0,1\n"), HasSubstr("line 1"));
  EXPECT_THAT(fault_in("n,k,row,col,p,answer\n3,2,0,0,1,1\n"), HasSubstr("mean the same"));
  EXPECT_THAT(fault_in("k,n,zeile,spalte,p\n3,2,0,0,1\n"), HasSubstr("line 2"));
  EXPECT_THAT(fault_in("3 2 0 0 0." + std::string(70'000, '1')), HasSubstr("64 KB"));
  EXPECT_THAT(fault_in(R"({"cases": [{"n": 3, "k": 2, "r": 0, "c": 0, "p": 1},)"),
              HasSubstr("cut short"));
}

TEST(AnswerFile, WithoutCasesIsNeverAPass) {
  for (const std::string text : {"", "\n\n", "n,k,row,col,p\n", "hello", R"({"cases": []})"}) {
    EXPECT_THAT(fault_in(text), HasSubstr("no cases")) << text;
  }
}

TEST(AnswerFile, ReadsBackWhatExactWrote) {
  for_all([] {
    const Problem problem = any_problem(6, 3'000);
    std::ostringstream text;
    report_exact(grid_of(problem), {},
                 {text, text, any_between(0, 1) == 0 ? Format::csv : Format::json});
    return check_text(text.str(), {.board = problem.board}).passed();
  });
}

TEST(AnswerFile, IsNeverJudgedAsAnotherProblems) {
  const Shell shell;
  ASSERT_EQ(shell.run("knightwalk exact --board 4 --blocked 1,1 --format csv >saved").status, 0);
  EXPECT_EQ(shell.run("knightwalk check --answers saved --board 4 --blocked 1,1").status, 0);
  EXPECT_THAT(shell.run("knightwalk check --answers saved").err, HasSubstr("--board-file"));
  EXPECT_EQ(shell.run("knightwalk check --answers saved --board 4 --blocked 1,2").status, 2);
  EXPECT_EQ(
      shell
          .run(
              "knightwalk exact --format csv | knightwalk check --answers /dev/stdin --blocked 1,1")
          .status,
      2);
  EXPECT_THAT(shell.run("knightwalk check 4 10 0 0 --answers saved").err,
              HasSubstr("has no answer"));
}

TEST(Baseline, PassesUntilADigitIsChanged) {
  const Shell shell;
  ASSERT_EQ(shell.run("knightwalk exact --steps 10,5000 --format csv >saved").status, 0);
  EXPECT_EQ(shell.run("knightwalk check --answers saved").status, 0);
  const Ran ran = shell.run("sed -i 3s/4.394079/4.394078/ saved; knightwalk check --answers saved");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("1 of 128"), HasSubstr("from 0,0, 5,000 steps")));
  EXPECT_EQ(shell.run("knightwalk validate --answers saved --steps 10").status, 0);
}

TEST(Answer, IsNoNumberUnlessAllOfItIsOne) {
  for (const std::string text :
       {"", ".", "1/0", "0.5x", "1e", "1.2.3", "nan", "1e99999999999999999999"}) {
    EXPECT_EQ(parse_probability(text), std::nullopt) << text;
  }
}

TEST(AnswerFile, JudgesALeadingRowHoweverItIsWritten) {
  for (const std::string first :
       {"(8, 1, 0, 1, 0.5),", "[8, 1, 0, 1, 0.5]", "{8,1,0,1,.5};", "8x8 1 0 1 1/2",
        "| 8 | 1 | 0 | 1 | `0.5` |", "8;1;0;1;50%", "```8,1,0,1,0.5```"}) {
    const CheckVerdict verdict = check_text(first + "\n3 2 0 0 0.0625\n");
    EXPECT_EQ(verdict.cases, 2) << first;
    EXPECT_EQ(verdict.rejected, 1) << first;
  }
}

TEST(AnswerFile, RefusesWhatCouldBeACaseButCannotBeRead) {
  for (const std::string row :
       {"Input: n = 8, k = 1, row = 0, column = 1", "assert solve(8, 1, 0, 1) < 0.5", "8,1",
        "eight,one,0,1,0.5", "the call knight(8,1,0,1) should now give us one half"}) {
    EXPECT_THAT(fault_in(row + "\n3,2,0,0,0.0625\n"), HasSubstr("line 1")) << row;
    EXPECT_THAT(fault_in(row + "\nn,k,r,c,p\n3,2,0,0,0.0625\n"), HasSubstr("line 1")) << row;
  }
  EXPECT_THAT(fault_in("n,k,r,c,p,note\n3,2,0,0,0.0625,\"5 inch\n8,1,0,1,0.5,\"6 inch\n"),
              AllOf(HasSubstr("line 3"), HasSubstr("quote")));
  EXPECT_THAT(
      fault_in("[\n{\"n\": 3, \"k\": 2, \"r\": 0, \"c\": 0, \"p\": 0.0625},\n\"8 1 0 1 0.5\"]"),
      AllOf(HasSubstr("line 3"), HasSubstr("among the cases")));
  EXPECT_THAT(fault_in("[[3, 2, 0, 0, 0.0625], [8, 1, 0, 1]]"), HasSubstr("lacks"));
}

TEST(AnswerFile, FindsEveryCaseOfItsJson) {
  for (
      const std::string text :
      {R"([{"n": 3, "k": 2, "r": 0, "c": 0, "p": 0.0625}, [8, 1, 0, 1, 0.9]])",
       R"({"cases": [[3, 2, 0, 0, 0.0625]], "boards": [1, 2, 3, 4, 5], "more": [[8, 1, 0, 1, 0.9]]})",
       R"({"cases": [[3, 2, 0, 0, 0.0625]], "new": {"n": 8, "k": 1, "r": 0, "c": 1, "p": 0.9}})"}) {
    const CheckVerdict verdict = check_text(text);
    EXPECT_EQ(verdict.cases, 2) << text;
    EXPECT_EQ(verdict.rejected, 1) << text;
  }
}

TEST(AnswerFile, TakesTheFirstOfNAndMForTheRows) {
  for (const std::string header : {"n,m", "m,n"})
    EXPECT_TRUE(check_text(header + ",k,row,col,p\n4,6,2,1,4,**0.25**\n").passed()) << header;
  EXPECT_TRUE(check_text("n,m,k,row,col,p\n3,table,2,0,0,0.0625\n").passed());
}

TEST(AnswerFile, TellsOfEachLineWithNumbersThatItDoesNotJudge) {
  const Shell shell;
  shell.write("mine",
              "Results\nRun 3 of 25 Dec 2026\n3 2 0 0 0.0625\n# 8 1 0 1 0.5\n// easy\n// 8,1,a3,"
              "1\n3 1 0 0 0.25");
  const Ran ran = shell.run("knightwalk check --answers mine 3 2 0 0");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out.substr(ran.out.find("Warning")),
            "Warning: line 2 of 'mine' holds numbers, but was read as a title and not judged.\n"
            "Warning: line 4 of 'mine' holds numbers, but was read as a comment and not judged.\n"
            "Warning: line 6 of 'mine' holds numbers, but was read as a comment and not judged.\n"
            "Warning: the problem that you gave leaves out 1 of the file's 2 cases, which went "
            "unjudged.\n");
}

TEST(AnswerFile, SaysInEveryFormatWhatWasLeftOut) {
  const Shell shell;
  shell.write("mine", "3 2 0 0 0.0625\n3 1 0 0 0.9\n");
  shell.write("runs", "n,k,row,col,walks,survivors\n8,1,0,0,10000,2500\n# 8,2,0,0,10000,9\n");
  ASSERT_EQ(shell.run("knightwalk validate 3 2 0 0 --answers mine --store s").status, 0);
  for (const auto& run : {std::pair("check 3 2 0 0 --answers mine", "leaves out 1 of"),
                          {"report s", "leaves out 1 of"},
                          {"audit --results runs", "read as a comment"}}) {
    const auto output = [&](const std::string& more) {
      return shell.run(fmt::format("knightwalk {} {}", run.first, more)).out;
    };
    for (const std::string format : {"text", "json", "junit", "markdown", "latex"})
      EXPECT_THAT(output("--format " + format), HasSubstr(run.second)) << run.first << format;
    EXPECT_THAT(output("--format csv --show all"),
                AllOf(HasSubstr(",input_left_out\n"), testing::EndsWith(",true\n")));
    EXPECT_THAT(output("--report out >/dev/null; cat out/index.html"), HasSubstr(run.second));
  }
}

TEST(AnswerFile, RefusesEachRowThatItCannotJudge) {
  for (const std::string row :
       {"8,1,a3,0.9", "8 1 corner 0.9", "8;1;a3;0", "a3,0.9", "8,1,0,1,one half", "8,1,0,1,#DIV/0!",
        "On 8x8, after 1 move from a3, the chance is 0.9."}) {
    EXPECT_THAT(fault_in(row + "\n3,2,0,0,0.0625\n"), HasSubstr("line 1")) << row;
    EXPECT_THAT(fault_in("n,k,r,c,p\n3,2,0,0,0.0625\n" + row), HasSubstr("line 3")) << row;
  }
  EXPECT_THAT(fault_in("n,k,r,c,p\n3,2,0,0,0.0625\n8,unfinished"), HasSubstr("line 3"));
  const std::string right = R"({"n": 3, "k": 2, "r": 0, "c": 0, "p": 0.0625})";
  for (const std::string odd :
       {R"({"n": 8, "k": 1, "cell": "a3", "p": 0.9})", R"([8, 1, "a3", 0.9])"})
    EXPECT_THAT(fault_in(fmt::format(R"({{"tests": [{}, {}]}})", right, odd)), HasSubstr("lacks"))
        << odd;
  EXPECT_THAT(fault_in(right + "\n"
                               R"({"n": 8, "p": 0.9})"),
              HasSubstr("line 2"));
}

TEST(AnswerFile, TakesNoFormatOfAStringForAValue) {
  for (const std::string line : {R"(print(f"Got: {got:.6f} | Expected: {want:.6f}"))",
                                 R"(printf("got = %.9lf, expected = %10.5f\n", got, want);)",
                                 R"(println!("p: {:.5}, expected: {1:8.2e}", p, want);)"})
    EXPECT_TRUE(check_text("(3, 2, 0, 0, 0.0625),\n" + line).passed()) << line;
}

TEST(AnswerFile, GivesOneCountAndVerdictInAnyOrderOfItsRows) {
  int judged = 0;
  int refused = 0;
  for_all([&] {
    const std::vector<std::string> shapes{
        "{0},{1},0,1,{2}",       "{0} {1} 0 1 {2}",          "({0}, {1}, 0, 1, {2}),",
        "{0}x9\t{1}\t0\t1\t{2}", "[{0}, {1}, 0, 1, {2}]",    "{0};{1};0;1;oops",
        "|{0}|{1}|0|1|`{2}`|",   "{0}x{0},{1},0,1,{2} # ok", "{0},{1},0,{2}",
        "{0},one,0,1,{2}",       "f({0}, {1}, 0, 1) = {2}"};
    std::vector<std::string> rows(any_between(2, 5));
    for (std::size_t steps = 0; steps < rows.size(); ++steps) {
      const auto side = static_cast<int>(any_between(3, 6));
      rows[steps] = fmt::format(
          fmt::runtime(shapes[any_between(0, std::ssize(shapes) - 1)]), side, steps,
          probability(side, static_cast<int>(steps), 0, 1) * (any_between(0, 3) > 0 ? 1 : 0.5));
    }
    std::set<std::pair<std::uint64_t, std::uint64_t>> results;
    for (std::size_t turn = 0; turn < rows.size(); ++turn) {
      std::rotate(rows.begin(), rows.begin() + 1, rows.end());
      CheckVerdict verdict;
      refusal([&] { verdict = check_text(fmt::format("{}", fmt::join(rows, "\n"))); });
      results.emplace(verdict.cases, verdict.rejected);
    }
    const std::uint64_t cases = results.begin()->first;
    ++(cases > 0 ? judged : refused);
    return results.size() == 1 && (cases == 0 || cases == rows.size());
  });
  EXPECT_GT(std::min(judged, refused), 10);
}

CheckVerdict check_on_a_chain(const std::string& text, std::string_view chain) {
  const Chain walk = parse_chain(chain);
  return check_text(text, {.models = {walk.with_ends({}, {{2}})}, .steps = Horizon::ever()});
}

TEST(AnswerFile, MayBeAVectorOfValuesForAChainsStates) {
  // The second value should be 0.5.
  constexpr std::string_view kRuin = "3 4\n0 0 1\n1 0 0.5\n1 2 0.5\n2 2 1\n";
  const auto is_second_wrong = [&](const std::string& text) {
    const CheckVerdict verdict = check_on_a_chain(text, kRuin);
    return verdict.cases == 3 && verdict.rejected == 1 && verdict.first_failure->got == 0.25 &&
           verdict.first_failure->problem.start == Start::state(1);
  };
  for (const std::string text :
       {"0.0\n0.25\n1.0\n", "Results\nvalue\n0\n0,25\n1\n", "0,0\n0,25\n1\n",
        "v = [\n0.0\n0.25\n1.0\n];\n", "0=0.0\n1=0.25\n2=1.0\n",
        ("Results (including zeros) for filter "
         "true:\n2:(2,true)=1.0\n0:(0,false)=0.0\n1:(1,false)=0.25\n"),
        "(0)=0\n(1)=0.25\n(2)=1\n", "[0.   0.25 1.  ]", "array([0.  , 0.25, 1.  ])", "{0, 1/4, 1}",
        "0,0.25,1\n", "[1] 0.00 0.25\n[3] 1.00\n", "\"\",\"x\"\n\"1\",0\n\"2\",0.25\n\"3\",1\n",
        ",0\n0,0.0\n1,0.25\n2,1.0\n", "0    0.00\n1    0.25\n2    1.00\ndtype: float64\n",
        R"([{"s": 0, "v": 0}, {"s": 1, "v": 0.25}, {"s": 2, "v": 1}])"})
    EXPECT_EQ(refusal([&] { EXPECT_TRUE(is_second_wrong(text)) << text; }), "it was accepted")
        << text;
  for (const std::string text : {"0\n0.5\n", "0\n0.5\n1\n1\n"})
    EXPECT_THAT(refusal([&] { return check_on_a_chain(text, kRuin); }),
                HasSubstr("chain of 3 states"));
  EXPECT_THAT(refusal([&] { return check_on_a_chain("0=0\n1 0.5\n", kRuin); }),
              HasSubstr("line 2"));
}

TEST(AnswerFile, NamesStatesAndMixtures) {
  constexpr std::string_view kChain =
      "from,to,p\n#1,Very ill,1\nVery ill,=Dead,.5\nVery ill,#1,.25\nVery ill,Cured,.25";
  const CheckVerdict verdict = check_on_a_chain(
      "state,value\n#1,2/3\n\"Very ill*0.5,Cured*0.5\",1/3\n\" "
      "=Dead\",1\n\"=Dead*3,Cured*1\",0.5\n",
      kChain);
  EXPECT_EQ(verdict.cases, 4);
  ASSERT_EQ(verdict.rejected, 1);
  EXPECT_EQ(verdict.first_failure->got, 0.5);
  EXPECT_TRUE(check_on_a_chain(",0\nCured,0\nVery ill,2/3\n", kChain).passed());
  EXPECT_THAT(
      refusal([&] { return check_on_a_chain("state,value\nCured,0\nVery il,1\n", kChain); }),
      AllOf(HasSubstr("line 3"), HasSubstr("'Very ill'")));
}

TEST(Replay, KeepsTheMeaningOfTheOtherRows) {
  // In each, the failing row's piece or board would make the next row contradict it.
  for (const auto& file :
       {std::pair("n,k,r,c,piece,p\n4,1,0,0,king,0.5\n4,1,0,0,,0.25\n", ""),
        {"n,k,r,c,piece,p\n4,1,0,0,knight,0.5\n4,1,0,0,,0.375\n", "--moves king"},
        {"n,k,r,c,p\n3,1,1,1,0.5\n,1,1,1,0.5\n,1,7,7,0.25\n", "--board 8"}}) {
    const Shell shell;
    shell.write("mine", file.first);
    const Ran first = shell.run(fmt::format("knightwalk check --answers mine {}", file.second));
    const std::size_t replay = first.out.find("knightwalk check");
    ASSERT_NE(replay, std::string::npos) << first.err;
    const Ran again = shell.run(first.out.substr(replay, first.out.find('\n', replay) - replay));
    EXPECT_EQ(again.status, 1) << again.err;
    EXPECT_THAT(again.out, HasSubstr("got       0.5\n"));
  }
}

}  // namespace
}  // namespace knightwalk::test
