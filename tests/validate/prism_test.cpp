// Models in the PRISM language, which the solvers and the simulators each compose by their own
// code.
#include <boost/algorithm/string/replace.hpp>

#include "support/expect_error.hpp"
#include "support/property.hpp"

namespace knightwalk::test {
namespace {

std::string example(const std::string& name) {
  return read_file(KNIGHTWALK_SOURCE_FOLDER "/examples/" + name);
}

Case case_of(const std::string& text, const Settings& options, Horizon horizon) {
  const Model model = parse_prism_model(text, options).front();
  return {model,
          model.start_at(0),
          {horizon, model.rewards().empty() ? Quantity() : Quantity(model.rewards().front())}};
}

Grid grid_of_one(const Case& problem) {
  return {.models = {problem.model}, .steps = {problem.horizon()}, .quantity = problem.quantity()};
}

/// The fraction is worked out by hand. Walkers miss it by chance once in a million.
void expect_on_both_sides(const Case& problem, const std::string& fraction) {
  const Fraction exact = solve_as_fraction(problem);
  EXPECT_EQ(exact.text(), fraction);
  for (const SimMethod& method : {SimMethod::walkers, SimMethod::reference, SimMethod::splitting}) {
    const Estimate found =
        estimate(problem, {.method = method, .walks = 20'000, .confidence = 1 - 1e-6});
    EXPECT_TRUE(found.low <= exact.probability() && exact.probability() <= found.high)
        << method.name() << ' ' << fraction;
  }
}

constexpr auto kTwoModules = R"(
  module m x : [0..2];
    [go] x=0 -> 1/4 : (x'=1) + 3/4 : (x'=2);
    [go] x=0 -> (x'=1);
  endmodule
  module n y : [0..2];
    [go] y=0 -> 1/3 : (y'=x+1) + 2/3 : (y'=2);
    [] y=0 -> (y'=2);
    [stuck] y=0 -> (y'=1);
  endmodule
  module o z : bool; [stuck] z -> true; endmodule
  rewards "paid" [go] true : 6; y=0 : 1/2; endrewards)";

// Two pairs of commands and one alone are enabled, and the third module blocks its action.
TEST(PrismModels, TakeEachEnabledCommandWithTheSameChance) {
  const std::string text = std::string("dtmc") + kTwoModules;
  expect_on_both_sides(case_of(text, {{"target", "x=1&y=1"}}, 1), "5/36");
  expect_on_both_sides(case_of(text, {{"target", "x=0&y=2"}}, Horizon::ever()), "1/3");
  expect_on_both_sides(case_of(text, {{"lost", "y>0"}, {"reward", "paid"}}, Horizon::ever()),
                       "9/2");
}

TEST(PrismModels, MultiplyTheRatesOfCommandsThatSynchronise) {
  const std::string text = "ctmc" + boost::replace_all_copy(std::string(kTwoModules), "2/3", "5/3");
  expect_on_both_sides(case_of(text, {{"target", "x=1&y=1"}}, Horizon::ever()), "1/12");
  expect_on_both_sides(case_of(text, {{"lost", "y>0"}, {"reward", "paid"}}, Horizon::ever()),
                       "49/10");
}

TEST(PrismModels, KeepFractionsThroughRenamingAndUnboundedVariables) {
  // Ada gains the cell in the first tick in which anyone does: p q^3 / (1 - (1 - p) q^3).
  expect_on_both_sides(
      case_of(example("race.prism"),
              {{"const", "N=1,p=1/3"}, {"target", "won"}, {"lost", "beaten"}}, Horizon::ever()),
      "1/22");
  const std::string walk =
      "dtmc module m x : int; [] true -> 1/3:(x'=x+1) + 2/3:(x'=x-1); endmodule";
  expect_on_both_sides(case_of(walk, {{"target", "x=0"}, {"first_return"}}, 4), "44/81");
}

/// Two or three modules with random guards, updates, actions and rewards.
std::string any_model(bool has_rates) {
  std::string text = has_rates ? "ctmc\n" : "dtmc\n";
  const std::int64_t modules = any_between(2, 3);
  const auto value = [&] {
    return fmt::format("mod(x{}+{},3)", any_between(1, modules), any_between(0, 2));
  };
  for (std::int64_t i = 1; i <= modules; ++i) {
    text += fmt::format("module m{0} x{0} : [0..2]; [a] x{0}=2 -> (x{0}'=0);\n", i);
    for (std::int64_t left = any_between(1, 4); left > 0; --left) {
      const std::string weight = fmt::format("{}/3", value());
      text += fmt::format("[{}] {}>0 -> {} : (x{}'={}) + {}-{} : (x{}'={});\n",
                          std::array{"", "a", "b"}.at(any_between(0, 2)), value(), weight, i,
                          value(), has_rates ? 2 : 1, weight, i, value());
    }
    text += "endmodule\n";
  }
  return text + "rewards \"r\" [a] true : x1; [] x2=0 : 2; x1=1 : 1/3; endrewards";
}

// A hundred validations at 1e-6 raise a false alarm once in 10,000.
TEST(PrismModels, AreSimulatedAsTheyAreSolved) {
  for_all([] {
    const bool has_rates = any_between(0, 1) == 1;
    Settings options{{"target", "x1=2&x2=1"}, {"lost", "x1=1&x2=2"}};
    if (any_between(0, 1) == 1) options.push_back({"reward", "r"});
    ValidateOptions trial{
        .budgets = {{SimMethod::walkers, 500}, {SimMethod::splitting, 1'000'000'000}}};
    trial.alpha = 1e-6;
    trial.machine = {1};
    return validate(grid_of_one(
                        case_of(any_model(has_rates), options, has_rates ? Horizon::at(1.5) : 5)),
                    {}, trial)
               .outcome != Outcome::fail;
  });
}

// Each mistake is made by giving one side the model as that mistake would read it.
TEST(PrismModels, ShowAWrongRuleOfSynchronisationOnEitherSide) {
  const Settings options{{"const", "K=2"}, {"target", "full"}};
  const Case right = case_of(example("queues.prism"), options, Horizon::at(1));
  EXPECT_TRUE(validate(grid_of_one(right)).passed());
  for (const char* misread :
       {"[] y<K -> ", "[pass] y<K -> 6/5 : ", "[pass] y=K -> true; [pass] y<K -> "}) {
    const Case wrong =
        case_of(boost::replace_all_copy(example("queues.prism"), "[pass] y<K -> ", misread),
                options, Horizon::at(1));
    EXPECT_EQ(
        validate(grid_of_one(right), [&](const Case& /*asked*/) { return solve(wrong); }).outcome,
        Outcome::fail)
        << misread;
    EXPECT_EQ(
        validate(grid_of_one(wrong), [&](const Case& /*asked*/) { return solve(right); }).outcome,
        Outcome::fail)
        << misread;
  }
}

class CommandsOnAModel : public testing::Test {
 protected:
  CommandsOnAModel() { shell.write("race.prism", example("race.prism")); }

  [[nodiscard]] Ran on_race(std::string_view command) const {
    return shell.run(
        fmt::format("knightwalk {} --model race.prism --target won --lost beaten", command));
  }

  Shell shell;
};

TEST_F(CommandsOnAModel, SaveAndReadTheirConstants) {
  const std::string sweep = " --const N=1..2 --const p=0.5,2/3 --steps 3,inf";
  shell.write("exact.csv", on_race("exact --format csv" + sweep).out);
  EXPECT_THAT(read_file(shell.folder() / "exact.csv"),
              AllOf(testing::StartsWith("N,p,"), HasSubstr("\n2,0.66666")));
  EXPECT_THAT(on_race("exact --format json" + sweep).out,
              HasSubstr(R"("constants": {"N": 2, "p": )"));
  EXPECT_THAT(on_race("check --answers exact.csv" + sweep).out, HasSubstr("right in all 8 cases"));
  shell.write("mine.csv", "p,N,steps,probability\n0.5,1,1,0.0625\n0.25,1,1,0.0625\n");
  EXPECT_THAT(on_race("check --answers mine.csv --const N=1,p=0.5,0.25 --steps 1").out,
              AllOf(HasSubstr("wrong in 1 of 2"), HasSubstr("--const 'N=1' --const 'p=0.25'")));
  const Ran first = on_race("validate --store run" + sweep);
  EXPECT_EQ(first.status, 0) << first.err;
  shell.write("walked.json",
              on_race("simulate --walks 99 --store walked --format json" + sweep).out);
  EXPECT_EQ(shell.run("knightwalk compare walked walked.json").status, 0);
  shell.write("less.json",
              on_race("simulate --walks 99 --format json --const N=2,p=0.5 --steps 3").out);
  EXPECT_THAT(shell.run("knightwalk compare walked less.json").out,
              HasSubstr("race.prism, N=1, p=0.5"));
  EXPECT_EQ(shell.run("rm race.prism; knightwalk report run").out, first.out);
}

TEST_F(CommandsOnAModel, TellAProgramItsConstants) {
  EXPECT_EQ(on_race("check --const N=1,p=0.2,0.4 --steps 1 --solver 'echo {p} 8 | awk \"{ print "
                    "\\$1 / \\$2 }\"'")
                .status,
            0);
  EXPECT_THAT(on_race("check --const N=1,p=0.2,0.4 --steps 1 --solver 'echo {N}'").err,
              HasSubstr("{p}"));
  shell.write(
      "k.pm",
      "dtmc const double k; module m x : bool; [] !x -> k : (x'=true) + 1-k : true; endmodule");
  EXPECT_THAT(
      shell
          .run("knightwalk check --model k.pm --const k=0.5,0.25 --lost x --steps 1,2 --solver "
               "'while read c k; do awk \"BEGIN { print (1 - $c) ^ $k }\"; done'")
          .out,
      HasSubstr("right in all 4 cases"));
}

TEST_F(CommandsOnAModel, DrawWhatIsTooLargeToSolveAsSimulatedOnly) {
  EXPECT_EQ(on_race("simulate --const N=2,4,200 --steps inf --walks 1000 --report out").status, 0);
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"), HasSubstr("simulated only: 1 case."));
}

TEST_F(CommandsOnAModel, RefuseOptionsThatDoNotFit) {
  expect_error(on_race("exact"), "--const N=VALUE");
  expect_error(on_race("exact --const N=2 --until 1"), "--steps");
  expect_error(on_race("exact --const N=2 --board 3"), "leave out");
  expect_error(on_race("exact --const N=2 --reward cost"), "no reward 'cost'");
  expect_error(shell.run("knightwalk exact --model race.prism --const N=2 --target '\"wonn\"'"),
               "won");
  expect_error(shell.run("knightwalk exact --const N=2"), "--model");
}

}  // namespace
}  // namespace knightwalk::test
