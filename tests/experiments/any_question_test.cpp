// Experiments for ever and on totals.
#include <cmath>
#include <random>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

/// One toss of a coin, which leads to state 1 or 2, and then to the end.
Case one_toss(Quantity quantity, double heads = 0.5) {
  const Chain coin =
      Chain::from_matrix({}, {{0, heads, 1 - heads, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}});
  return {quantity.is_total() ? coin : coin.with_ends({3}, std::vector<State>{1}),
          Start::state(0),
          {Horizon::ever(), quantity}};
}

/// Its mean is 0, its scale 2 and its variance 4.
Case fair_toss() { return one_toss(Reward("stake", {0, 2, -2, 0})); }

// Each slope's interval is one of 99.9%, and each other bound is four standard errors.
TEST(ConvergeAnyQuestion, FindsTheErrorOfTheoryWhateverTheSignOfTheMean) {
  for (const Case& problem :
       {fair_toss(), one_toss(Reward("loss", {-1, -3, 0, 0}), 0.25), one_toss({}, 0.25)}) {
    const Convergence found =
        converge(problem, {.budgets = {{SimMethod::walkers, 320}, {SimMethod::walkers, 3'200}},
                           .replicates = 100})
            .front();
    ASSERT_TRUE(found.slope) << found.why_no_slope;
    EXPECT_TRUE(found.slope->low < -0.5 && found.slope->high > -0.5) << found.slope->value;
    const BudgetResult& last = found.budgets.back();
    EXPECT_NEAR(last.relative_bias.value, 0, 4 * *last.relative_bias.standard_error);
    EXPECT_NEAR(last.relative_rmse.value, last.theory.to_double(),
                4 * *last.relative_rmse.standard_error);
    EXPECT_NEAR(last.variance_reduction->value.to_double(), 1,
                4 * last.variance_reduction->standard_error->to_double());
    EXPECT_GT(last.coverage.value, 0.86);
  }
}

TEST(ConvergeAnyQuestion, MeasuresASimulatorAgainstTheScale) {
  const Simulator biased = [](const Case& /*problem*/, std::uint64_t walks, std::uint32_t seed) {
    std::mt19937 random(seed);
    double sum = 0;
    for (std::uint64_t walk = 0; walk < walks; ++walk) sum += random() % 2 == 0 ? 2 : -2;
    return sum / static_cast<double>(walks) - 0.5;
  };
  const Convergence found =
      converge(fair_toss(),
               {.budgets = {}, .replicates = 50, .simulator = biased, .simulator_walks = {400}})
          .front();
  EXPECT_EQ(found.scale, 2.0);
  EXPECT_FALSE(found.counts_survivors);
  EXPECT_NEAR(found.budgets[0].theory.to_double(), 0.05, 1e-12);
  // Five standard errors.
  EXPECT_NEAR(found.budgets[0].relative_bias.value, -0.25, 0.036);
}

TEST(ConvergeAnyQuestion, RefusesWhatHasNoErrorToMeasure) {
  const auto refused = [](const Case& problem) {
    return refusal([&] { return converge(problem, {.budgets = {{SimMethod::splitting, 1'000}}}); });
  };
  const Chain loop = Chain::from_matrix({}, {{0, 1}, {1, 0}});
  EXPECT_THAT(refused({loop, Start::state(0), {Horizon::ever(), Reward::time()}}),
              HasSubstr("the mean is infinite"));
  EXPECT_THAT(refused({Board(4), {0, 0}, Horizon::ever()}), HasSubstr("exactly 0 or 1"));
  EXPECT_THAT(refused(fair_toss().until(1)), HasSubstr("no walk earns anything"));
}

// The correct solver is caught with a chance of 1e-3.
TEST(PowerAnyQuestion, TriesTheBugsThatApplyAndCatchesThem) {
  const Grid grid{.models = {Chain::from_matrix({}, {{0.5, 0.49, 0.01}, {0.9, 0.1, 0}, {0, 0, 1}})},
                  .steps = {Horizon::ever()},
                  .quantity = {Reward("cost", {1, -3, 0}), 0.001}};
  std::vector<Bug> caught;
  for (const BugPower& row :
       power(grid, {.budgets = {{SimMethod::mesh, kMaxWalks}}, .replicates = 1})) {
    if (row.detections[0].caught > 0) caught.push_back(row.bug.value());
  }
  EXPECT_THAT(caught,
              testing::IsSupersetOf({Bug::last_step, Bug::step_cap, Bug::next_reward,
                                     Bug::late_discount, Bug::early_stop, Bug::slight_bias}));
}

using Row = std::vector<SavedResult::Field>;

Changes changes_of(const std::string& command, const Row& shared, const Row& before,
                   const Row& after) {
  const auto saved = [&](const Row& own) {
    Row row = shared;
    row.insert(row.end(), own.begin(), own.end());
    SavedResult result("a run", command);
    result.add(row);
    return result;
  };
  return compare(saved(before), saved(after));
}

TEST(CompareAnyQuestion, TellsRewardsAndDiscountsApart) {
  const Row shared{{"reward", "cost"}, {"reward_hash", "1"}, {"mean", "-2"}};
  EXPECT_EQ(changes_of("exact", shared, {}, {{"discount", "0"}}).outcome, Outcome::pass);
  for (const Row& other :
       {Row{{"reward", "time"}}, Row{{"reward_hash", "2"}}, Row{{"discount", "0.03"}}})
    EXPECT_EQ(changes_of("exact", shared, {}, other).missing_cases, 1U);
}

TEST(CompareAnyQuestion, TakesExactMeansOfAnySignAndSize) {
  const auto outcome = [](const std::string& before, const std::string& after,
                          const Row& more = {}) {
    Row shared = more;
    shared.push_back({"reward", "cost"});
    return changes_of("exact", shared, {{"mean", before}}, {{"mean", after}}).outcome;
  };
  EXPECT_EQ(outcome("-2", "-2.000000000001"), Outcome::pass);
  EXPECT_EQ(outcome("inf", "inf"), Outcome::pass);
  EXPECT_EQ(outcome("0", "1e-17", {{"error", "1e-15"}}), Outcome::pass);
  EXPECT_EQ(outcome("0", "1e-17", {{"scale", "1"}}), Outcome::pass);
  for (const auto& [before, after] :
       {std::pair("-2", "-2.0001"), {"-2", "2"}, {"inf", "1e300"}, {"0", "-1e-17"}})
    EXPECT_EQ(outcome(before, after), Outcome::fail) << before << ' ' << after;
}

TEST(CompareAnyQuestion, GivesASimulatedMeanTheNoiseOfItsInterval) {
  const auto around = [](double mean) {
    return Row{{"estimate", "", mean}, {"low", "", mean - 1}, {"high", "", mean + 1}};
  };
  for (const std::string interval : {"student-t", "bernstein"}) {
    Row shared{
        {"reward", "cost"}, {"interval", interval}, {"confidence", "0.95"}, {"replicates", "16"}};
    for (const double mean : {-100, 0, 100}) {
      EXPECT_EQ(changes_of("simulate", shared, around(mean), around(mean + 0.9)).outcome,
                Outcome::pass);
      EXPECT_EQ(changes_of("simulate", shared, around(mean), around(mean + 9)).outcome,
                Outcome::fail);
    }
    shared.push_back({"layouts", "16"});
    EXPECT_EQ(changes_of("simulate", shared, around(5), around(6)).unjudged, 1U);
  }
  const Row count{{"walks", "10000"}, {"survivors", "5000"}};
  EXPECT_EQ(changes_of("simulate", count, {}, {{"survivors", "3000"}}).outcome, Outcome::fail);
  EXPECT_EQ(
      changes_of("simulate", count, {}, {{"survivors", "3000"}, {"undecided", "0.2"}}).outcome,
      Outcome::pass);
}

}  // namespace
}  // namespace knightwalk::test
