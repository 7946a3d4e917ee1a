// Reading the PRISM language. What a model then does is tested in exact/ and validate/.
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

/// A counter from 0 to 3, with `lines` on line 2 and `command` on line 4.
std::string counter(std::string_view lines, std::string_view command = "[] x<3 -> (x'=x+1);") {
  return fmt::format("dtmc\n{}\nmodule m x : [0..3];\n{}\nendmodule\n", lines, command);
}

bool holds(const std::string& condition) {
  const Model model = parse_prism_model(counter(""), {{"target", condition}}).front();
  return solve(Case{model, model.start_at(0), 0}) == 1.0;
}

TEST(PrismExpression, IsExactAndHasThePrecedenceOfPrism) {
  for (const char* truth : {"0.1+0.2=0.3",       "(x+1)/10*3=0.3",    "1+2*3=7",
                            "7-2-1=4",           "8/4/2=1",           "2^3=8",
                            "pow(2,10)=1024",    "log(8,2)=3",        "mod(x-1,3)=2",
                            "floor(x-0.5)=-1",   "ceil(x+0.5)=1",     "round(2.5)=3",
                            "min(3,x,2)=0",      "max(1/3,0.33)=1/3", "!x=1",
                            "true|false&false",  "x=1=>false",        "x=1<=>false",
                            "(x=1?5:x=0?6:7)=6", "1e-320*1e320=x+1",  "x>0&1/x>1|x=0"}) {
    EXPECT_TRUE(holds(truth)) << truth;
    EXPECT_FALSE(holds(fmt::format("!({})", truth))) << truth;
  }
}

// A comparison of one variable is rewritten as a range, and then looked up in a table.
TEST(PrismExpression, MeansTheSameOnceItIsSimplified) {
  for_all([] {
    const std::int64_t x = any_between(0, 3);
    const std::int64_t scale = any_between(-2, 2);
    const std::int64_t offset = any_between(-3, 3);
    const std::int64_t level = any_between(-3, 3);
    const std::int64_t gap = scale * x + offset - level;
    const auto [sign, truth] = std::array<std::pair<const char*, bool>, 6>{
        {{"<", gap < 0},
         {"<=", gap <= 0},
         {"=", gap == 0},
         {"!=", gap != 0},
         {">=", gap >= 0},
         {">", gap > 0}}}.at(any_between(0, 5));
    const Model model =
        parse_prism_model(
            counter("global g : bool;",
                    fmt::format("[] ({})*x+({}) {} {} -> (g'=true);", scale, offset, sign, level)),
            {{"target", "g"}, {"start", fmt::format("x={}", x)}})
            .front();
    return solve(Case{model, model.start_at(0), 1}) == (truth ? 1.0 : 0.0);
  });
}

TEST(PrismFile, IsRefusedWithTheLineTheColumnAndTheCause) {
  for (const auto& [text, place, cause] : std::vector<std::array<std::string, 3>>{
           {counter("", "[] x<3 -> (x'=x+1)"), "line 5, column 1 ", "expected ';'"},
           {counter("", "[] x<3 -> (x=x+1);"), "line 4, column 18 ", "after a chance"},
           {counter("const int size=3;", "[] x<sise -> true;"), "line 4, column 6 ", "size"},
           {counter("", "[] x+1 -> true;"), "line 4, column 4 ", "must be true or false"},
           {counter("", "[] true -> (x'=x/2);"), "line 4, column 16 ", "floor or ceil"},
           {counter("const int N;", "[] x<N -> true;"), "line 2, column 11 ", "`const N=VALUE`"},
           {counter("formula a=b; formula b=a+1;"), "line 2, column 24 ", "defined by itself"},
           {counter("const x=1;"), "line 3, column 10 ", "is taken"},
           {counter("module n y:bool; [] true->(x'=1); endmodule"), "line 2, column 28 ",
            "another module"},
           {"mdp\nmodule m x:bool; endmodule", "line 1, column 1 ", "leaves choices open"},
           {"module m x:bool; endmodule", "line 1, column 1 ", "begin it with dtmc or ctmc"}}) {
    EXPECT_THAT(refusal([&, &model = text] { return parse_prism_model(model); }),
                AllOf(HasSubstr(place), HasSubstr(cause)));
  }
}

TEST(PrismFile, NamesTheStateOfAFaultToTheSolverAndToTheSimulator) {
  for (const auto& [command, cause] : std::vector<std::array<std::string, 2>>{
           {"[] true -> (x'=x+1);", "x=3: this sets x to 4, outside its range 0..3"},
           {"[] x<2 -> (x'=x+1); [] x=2 -> 0.5:true + 0.4:true;",
            "x=2: the chances of this command sum to 0.9"},
           {"[] true -> 2-x:(x'=x+1) + x-1:true;", "x=0: this command has the chance -1"},
           {"[] 1/(2-x)>0 -> (x'=x+1);", "x=2: this divides by 0"}}) {
    const Model model = parse_prism_model(counter("", command), {{"lost", "false"}}).front();
    const Case problem{model, model.start_at(0), 9};
    const auto says = AllOf(HasSubstr("line 4, column "), HasSubstr("in the state " + cause));
    EXPECT_THAT(refusal([&] { return solve(problem); }), says);
    EXPECT_THAT(refusal([&] { return simulate(problem, {.walks = 10}); }), says);
  }
}

TEST(PrismFile, RefusesDeepNestingAndFormulasThatExplode) {
  const auto nested = [](std::size_t depth) {
    return counter("const c=" + std::string(depth, '(') + '1' + std::string(depth, ')') + ';');
  };
  EXPECT_EQ(parse_prism_model(nested(kMaxNesting)).size(), 1);
  EXPECT_THAT(refusal([&] { return parse_prism_model(nested(100'000)); }),
              HasSubstr("nested 100 deep"));
  std::string doubling = "formula f0=x*x;";
  std::string long_chain = doubling;
  for (int i = 1; i < 5000; ++i) {
    if (i < 80) doubling += fmt::format("formula f{0}=f{1}*f{1};", i, i - 1);
    long_chain += fmt::format("formula f{}=f{}+1;", i, i - 1);
  }
  for (const std::string& formulas : {doubling, long_chain})
    EXPECT_THAT(refusal([&] { return parse_prism_model(counter(formulas)); }),
                HasSubstr("written out"));
}

std::vector<std::string> swept(const Settings& options) {
  std::vector<std::string> names;
  for (const Model& model : parse_prism_model(counter("const int N; const double p=1;"), options))
    names.push_back(model.name().substr(std::string_view("model with ").size()));
  return names;
}

TEST(PrismConstants, MakeTheProductOfTheirValues) {
  using testing::ElementsAre;
  EXPECT_THAT(swept({{"const", "N=1..2"}, {"const", "p=0.1..0.3:0.2"}}),
              ElementsAre("N=1, p=0.1", "N=1, p=0.3", "N=2, p=0.1", "N=2, p=0.3"));
  EXPECT_THAT(swept({{"const", "N=2:3:5,p=1/3"}}), ElementsAre("N=2, p=1/3", "N=5, p=1/3"));
  for (const auto& [value, cause] :
       std::vector<std::array<std::string, 2>>{{"N=0.5", "a whole number"},
                                               {"n=1", "no constant 'n'; give N or p"},
                                               {"N=3..1", "must rise"},
                                               {"N=1,N=2", "given twice"},
                                               {"N=1..1e9", "10,000 combinations"}})
    EXPECT_THAT(refusal([&, &text = value] { return swept({{"const", text}}); }), HasSubstr(cause));
}

TEST(PrismStarts, AreThoseOfTheFileOrOfAnExpression) {
  const std::string text = counter("global g : bool; init x>1 & !g endinit");
  EXPECT_EQ(parse_prism_model(text).front().start_count(), 2);
  EXPECT_EQ(parse_prism_model(text, {{"start", "x<3"}}).front().start_count(), 3);
  EXPECT_THAT(refusal([&] {
                return parse_prism_model(text, {{"start", "x=4"}});
              }),
              HasSubstr("no state"));
}

}  // namespace
}  // namespace knightwalk::test
