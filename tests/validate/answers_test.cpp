#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/parse_number.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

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
          "[Run 3]\n8x8,1,0,1,0.5 # odd\n3,2,0,0,0.0625 // fine\n",
          "n,k,x,y,p (%)\n3,2,0,0,6.25\nn,k,x,y,p (%)\n8.0,1,0,1,50\n",
          "| n | k | start | p |\n|---|---|---|---|\n| 3 | 2 | a3 | 0.0625 |\n|8|1|b8|0.5|\n",
          R"([{"n": 3, "k": 2, "r": 0, "c": 0, "p": 0.0625}, {"p": "0.5", "n": 8, "k": 1, "r": 0, "c": 1}])"}) {
    const CheckVerdict verdict = check_text(text);
    EXPECT_EQ(verdict.cases, 2) << text;
    ASSERT_EQ(verdict.rejected, 1) << text;
    EXPECT_EQ(verdict.first_failure->problem, (Problem{.start = {0, 1}, .steps = 1})) << text;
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

}  // namespace
}  // namespace knightwalk::test
