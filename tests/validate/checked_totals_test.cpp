// Checks for the horizon ever and for totals.
#include <cmath>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr Horizon kEver = Horizon::ever();

/// From state 0 a walk spends 100/17 steps there, and 30/17 in state 1.
Chain illness() { return Chain::from_matrix({}, {{0.8, 0.15, 0.05}, {0.1, 0.5, 0.4}, {0, 0, 1}}); }

Start illness_start() { return Model(illness()).start_at(0); }

Grid costs(Steps steps, double discount = 0, std::vector<double> values = {100, 2500, 0}) {
  return {.models = {illness()},
          .steps = std::move(steps),
          .quantity = {Reward("cost", std::move(values)), discount}};
}

Grid lifetimes(const char* boards) {
  return {.boards = parse_boards(boards), .steps = {kEver}, .quantity = Reward::time()};
}

auto names(const std::string& mistake, const std::string& words = "") {
  return Field(&Diagnosis::likely_mistakes,
               ElementsAre(AllOf(Field(&LikelyMistake::name, mistake),
                                 Field(&LikelyMistake::description, HasSubstr(words)))));
}

CheckVerdict check_file(const std::string& text, const Grid& grid,
                        const CheckOptions& options = {}) {
  std::stringbuf bytes(text);
  const AnswerFile file(bytes, "means.csv",
                        {.models = models_of(grid), .steps = kEver, .quantity = grid.quantity});
  return check(file.cases(), file.solver(), options);
}

TEST(PlantedTotals, AreWhatTheirMistakesGiveByHand) {
  const auto from_0 = [](Bug bug, const Grid& grid) {
    return planted(bug)({illness(), {illness_start()}, grid.steps, grid.quantity})[0]
        .values[0]
        .to_double();
  };
  const double later = 0.8 * 100 + 0.15 * 2500;
  EXPECT_DOUBLE_EQ(from_0(Bug::last_step, costs({1})), 0.95 * 100);
  EXPECT_DOUBLE_EQ(from_0(Bug::next_reward, costs({1}, 0.25)), later);
  EXPECT_DOUBLE_EQ(from_0(Bug::late_discount, costs({2}, 0.25)), 100 / 1.25 + later / 1.25 / 1.25);
  EXPECT_DOUBLE_EQ(from_0(Bug::slight_bias, costs({1})), 100 * (1 - 1e-5));
  const Quantity moves = Reward("moves", {}, {{0, 1, 10}, {0, 2, 1000}});
  EXPECT_DOUBLE_EQ(from_0(Bug::last_step, {.steps = {1}, .quantity = moves}), 0.15 * 10);
  EXPECT_DOUBLE_EQ(from_0(Bug::last_step, {.steps = {kEver}, .quantity = Reward::time()}),
                   130.0 / 17 - 1);
}

TEST(CheckOfTotals, NamesEachPlantedMistake) {
  const Grid discounted = costs({0, 1, 5, kEver}, 0.03);
  const Grid slow{.models = {Chain::from_matrix({}, {{0.9, 0.1, 0}, {0.5, 0.4, 0.1}, {0, 0, 1}})},
                  .steps = {kEver},
                  .quantity = Reward::time()};
  const std::vector<std::pair<Bug, Grid>> trials{{Bug::last_step, discounted},
                                                 {Bug::next_reward, discounted},
                                                 {Bug::late_discount, discounted},
                                                 {Bug::slight_bias, discounted},
                                                 {Bug::extra_step, discounted},
                                                 {Bug::rare_case_off, discounted},
                                                 {Bug::last_step, lifetimes("3..5")},
                                                 {Bug::missing_move, lifetimes("4")},
                                                 {Bug::early_stop, lifetimes("4..6")},
                                                 {Bug::early_stop, slow},
                                                 {Bug::step_cap, slow}};
  for (const auto& [bug, grid] : trials) {
    const CheckVerdict verdict = check(grid, planted(bug));
    EXPECT_THAT(verdict.diagnosis, names(std::string(name_in(kBugs, bug)))) << verdict;
  }
  const auto capped = [](const Case& problem) { return solve(problem.until(37)); };
  EXPECT_THAT(check(slow, capped).diagnosis, names("step-cap", "after 37 steps"));
  const auto reversed = [](const Case& problem) { return 1.0 - solve(problem); };
  EXPECT_TRUE(check(slow, reversed).diagnosis.likely_mistakes.empty());
}

TEST(CheckOfTotals, RefusesABugThatTheQuestionCannotShow) {
  const auto why = [](Bug bug, const Grid& grid) {
    EXPECT_FALSE(can_plant(bug, grid));
    return refusal([&] { std::ignore = check(grid, planted(bug)); });
  };
  EXPECT_THAT(why(Bug::late_discount, costs({kEver})),
              AllOf(HasSubstr("needs a `discount`"), HasSubstr("last-step")));
  EXPECT_THAT(why(Bug::step_cap, costs({200})), HasSubstr("needs `steps inf`"));
  EXPECT_THAT(why(Bug::extra_step, costs({kEver})), HasSubstr("finite"));
  EXPECT_THAT(why(Bug::overflow_32, lifetimes("3")), HasSubstr("probabilities"));
  EXPECT_THAT(why(Bug::last_step, {}), HasSubstr("needs a `reward`"));
}

TEST(CheckOfTotals, AllowsForTheScaleWhereGainsAndLossesCancel) {
  const Grid even = costs({kEver}, 0, {3, -10, 0});
  ASSERT_TRUE(solve(Case{illness(), illness_start(), {kEver, even.quantity}}).is_zero());
  const auto off_by = [](double error) {
    return [=](const Case& problem) {
      return solve(problem) + (problem.start == illness_start() ? error : 0);
    };
  };
  EXPECT_TRUE(check(even, off_by(1e-9)).passed());
  EXPECT_EQ(check(even, off_by(-1e-7)).rejected, 1);
}

TEST(CheckOfTotals, HoldsAnInfiniteMeanAgainstOnlyInfinity) {
  const Grid trapped{
      .models = {illness().with_ends({1})}, .steps = {kEver}, .quantity = Reward::time()};
  EXPECT_TRUE(check_file("state,mean\n0,inf\n1,0\n2,Infinity\n", trapped).passed());
  EXPECT_EQ(check_file("state,mean\n0,-inf\n1,inf\n2,1e300\n", trapped).rejected, 3);
  const auto capped = [](const Case& problem) { return solve(problem.until(1000)); };
  const CheckVerdict verdict = check(trapped, capped);
  EXPECT_THAT(verdict.diagnosis, names("step-cap", "1,000 steps")) << verdict;
  EXPECT_THAT(verdict.diagnosis.patterns, ElementsAre(HasSubstr("infinite")));
}

TEST(CheckOfTotals, ReadsMeansAsPeopleWriteThem) {
  const Grid debts = costs({kEver}, 0, {-100, -2500, 0});
  EXPECT_TRUE(check_file("state,mean\n0,-5000\n1,\"-6,000.0\"\n", debts).passed());
  const Grid taxed = costs({kEver}, 0.03);
  EXPECT_TRUE(check_file("n,row,col,mean\n3,0,0,4/3\n", lifetimes("3")).passed());
  EXPECT_THAT(refusal([&] { check_file("state;mean\n0;5,000\n", debts); }),
              HasSubstr("neither as 4,487"));
  EXPECT_THAT(refusal([&] { check_file("state,probability\n0,1\n", debts); }),
              HasSubstr("leave out `reward`"));
  EXPECT_THAT(refusal([&] { check_file("state,mean\n0,1\n", {.models = {illness()}}); }),
              HasSubstr("give the `reward`"));
  EXPECT_THAT(refusal([&] { check_file("state,reward,mean\n0,time,1\n", debts); }),
              HasSubstr("the reward 'time'"));
  EXPECT_THAT(refusal([&] { check_file("state,discount,mean\n0,0.05,1\n", taxed); }),
              HasSubstr("a discount of 0.05"));
  const Grid thirds = costs({kEver}, 0, {-100, -1000, 0});  // -2352.94 from state 0.
  EXPECT_FALSE(check_file("state,mean\n0,-2353\n", thirds).passed());
  EXPECT_TRUE(check_file("state,mean\n0,-2353\n", thirds, {.as_written = true}).passed());
  EXPECT_FALSE(check_file("state,mean\n0,-2352\n", thirds, {.as_written = true}).passed());
}

TEST(CheckOfTotals, FindsTheMeanInASentence) {
  const Quantity time = Reward::time();
  const auto read = [&](const std::string& line) { return value_in(answer_in(line, time), time); };
  EXPECT_EQ(read("It costs $4,487.90 over 10 years"), Probability(4487.9));
  EXPECT_EQ(read("mean: 1,234,567"), Probability(1'234'567));
  EXPECT_EQ(read("the mean from state 3 is inf"), Probability(HUGE_VAL));
  EXPECT_EQ(read("-3,5"), Probability(-3.5));
  EXPECT_EQ(read("39%"), std::nullopt);
}

TEST(CheckOfTotals, AsksAFunctionOfFourNumbersOnlyFiniteSteps) {
  const auto sum = [](int n, int k, int row, int col) {
    double steps = 0;
    for (int i = 0; i < k; ++i) steps += probability(n, i, row, col);
    return steps;
  };
  Grid grid = lifetimes("4");
  EXPECT_THAT(refusal([&] { std::ignore = check(grid, sum); }), HasSubstr("finite k"));
  grid.steps = {0, 3};
  EXPECT_TRUE(check(grid, sum).passed());
}

}  // namespace
}  // namespace knightwalk::test
