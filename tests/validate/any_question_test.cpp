// Validations for ever and of totals. A correct solver fails each with a chance of at most its
// alpha.
#include <cmath>
#include <tuple>

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

Grid from_state_0(const Chain& chain, Quantity quantity = {}, Steps steps = {Horizon::ever()}) {
  return {.models = {chain},
          .starts = {Start::state(0)},
          .steps = std::move(steps),
          .quantity = std::move(quantity)};
}

/// The mean time is 2 + 200, of which 200 comes from a state that one walk in 5e8 visits.
Chain rare_excursion() {
  return Chain::from_matrix({}, {{0.5, 1e-9, 0.499999999}, {0, 0.99999999999, 1e-11}, {0, 0, 1}});
}

/// A quarter of the walks go round states 1 and 2 for ever.
Chain closed_class() {
  return Chain::from_matrix({}, {{0.2, 0.2, 0, 0.6}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}});
}

/// A fair game: its mean is 0, and its scale 2.
Grid fair_game(Horizon horizon = Horizon::ever()) {
  const Chain coin =
      Chain::from_matrix({}, {{0, 0.5, 0.5, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}});
  return from_state_0(coin, Reward("stake", {0, 2, -2, 0}), {horizon});
}

Solver always(Probability answer) {
  return [=](const Case& /*problem*/) { return answer; };
}

Outcome outcome_of(const Grid& grid, Probability answer, const ValidateOptions& options = {}) {
  return validate(grid, always(answer), options).outcome;
}

int seeds_with(Outcome wanted, std::uint64_t seeds, const Grid& grid, Probability answer,
               ValidateOptions options) {
  options.machine = {1};
  int count = 0;
  for (options.seed = 1; options.seed <= seeds; ++options.seed)
    count += outcome_of(grid, answer, options) == wanted ? 1 : 0;
  return count;
}

TEST(AnyQuestion, PassesTheLifetimeFromEveryCellAndCatchesASlightBias) {
  const Grid grid{.boards = parse_boards("1..5"),
                  .steps = {0, 1, 7, Horizon::ever()},
                  .quantity = Reward::time()};
  ValidateOptions options{.budgets = {{SimMethod::automatic}, {SimMethod::walkers, 200}}};
  const Verdict right = validate(grid, {}, options);
  EXPECT_TRUE(right.passed()) << right;
  EXPECT_EQ(right.effort.size(), 2U);
  EXPECT_EQ(validate(grid, planted(Bug::slight_bias), options).rejected, 3U * 55);
}

TEST(AnyQuestion, GivesOneVerdictOnRandomChainsWithOrWithoutShortCutsAndThreads) {
  for_all([] {
    const Chain chain = any_chain(5);
    std::vector<double> values(chain.states());
    for (double& value : values) value = static_cast<double>(any_between(-2, 3));
    Grid grid{.models = {chain}, .steps = {0, 2, Horizon::ever()}};
    if (any_between(0, 2) > 0)
      grid.quantity = {Reward("values", values), static_cast<double>(any_between(0, 1)) / 8};
    ValidateOptions options{
        .budgets = {{SimMethod::walkers, 50}, {SimMethod::mesh}}, .alpha = 1e-6, .machine = {1}};
    const Verdict plain = validate(grid, {}, options, [](const JudgedCase& /*judged*/) {});
    options.machine = {2};
    const Verdict quick = validate(grid, {}, options);
    return plain.passed() && quick.passed() && plain.worst_detectable == quick.worst_detectable;
  });
}

// At a rate of 0.05, more than 80 of 1,000 seeds fail less than once in 20,000 tries. At a power of
// 0.9, under 78 of 100 catch an error less than once in 8,000.
TEST(AnyQuestion, KeepsItsLevelAndItsPowerOverManySeeds) {
  const std::vector<std::pair<Grid, MethodBudget>> trials{
      {from_state_0(rare_excursion(), Reward::time()), {SimMethod::mesh}},
      {from_state_0(closed_class()), {SimMethod::mesh}},
      {from_state_0(closed_class()), {SimMethod::walkers, 1'000}},
      {fair_game(2), {SimMethod::walkers, 1'000}}};
  for (const auto& [grid, budget] : trials) {
    const ValidateOptions options{.budgets = {budget}, .alpha = 0.05};
    const Probability truth =
        solve(Case{grid.models[0], Start::state(0), {grid.steps.longest(), grid.quantity}});
    EXPECT_GE(seeds_with(Outcome::pass, 1'000, grid, truth, options), 920) << truth;
    Probability error;
    std::ignore = validate(grid, {}, options, [&](const JudgedCase& judged) {
      error = judged.evidence[0].detectable * judged.scale;
    });
    for (const Probability wrong : {truth - error, truth + error})
      EXPECT_GE(seeds_with(Outcome::fail, 100, grid, wrong, options), 78) << wrong;
  }
}

TEST(AnyQuestion, IsInconclusiveWherePlainWalksMissWhatHoldsTheMean) {
  const Grid grid = from_state_0(rare_excursion(), Reward::time());
  for (const double answer : {2, 202})
    EXPECT_EQ(outcome_of(grid, answer, {.budgets = {{SimMethod::walkers, 10'000}}}),
              Outcome::inconclusive);
  EXPECT_EQ(outcome_of(grid, 2, {.budgets = {{SimMethod::mesh}}}), Outcome::fail);
}

TEST(AnyQuestion, MeasuresTheErrorsOfAMeanOfZeroByItsScale) {
  const ValidateOptions sharp{.budgets = {{SimMethod::mesh}}};
  EXPECT_EQ(outcome_of(fair_game(), -1e-16, sharp), Outcome::pass);
  EXPECT_EQ(outcome_of(fair_game(), -2e-5, sharp), Outcome::fail);
  EXPECT_EQ(outcome_of(fair_game(), 2e-5, {.budgets = sharp.budgets, .tolerance = 2e-5}),
            Outcome::inconclusive);
  EXPECT_TRUE(validate(fair_game(), {}, sharp).has_both_signs);
}

TEST(AnyQuestion, HoldsCertainCasesToTheirValues) {
  const Grid endless = from_state_0(closed_class(), Reward::time());
  const Grid idle = from_state_0(closed_class(), {Reward("none", {0, 0, 0, 5}), 0.1});
  const Grid lost{.boards = {Board(4)}, .steps = {Horizon::ever()}};
  const Grid safe = from_state_0(closed_class().with_ends({}));
  for (const MethodBudget& budget : {MethodBudget{SimMethod::walkers, 20}, {SimMethod::mesh}}) {
    const ValidateOptions options{.budgets = {budget}};
    for (const auto& [grid, right, wrong] :
         std::vector<std::tuple<Grid, double, double>>{{endless, HUGE_VAL, 1e300},
                                                       {endless, HUGE_VAL, -HUGE_VAL},
                                                       {endless, HUGE_VAL, std::nan("")},
                                                       {idle, 0, -1e-30},
                                                       {lost, 0, 1e-30},
                                                       {safe, 1, 1 - 1e-9}}) {
      EXPECT_EQ(outcome_of(grid, right, options), Outcome::pass) << right;
      EXPECT_EQ(outcome_of(grid, wrong, options), Outcome::fail) << wrong;
    }
    EXPECT_EQ(outcome_of(fair_game(), HUGE_VAL, options), Outcome::fail);
  }
}

/// Walks take some 1e30 steps, and 0.7 of them end on the target.
Grid long_walks(Quantity quantity) {
  return {.models = {parse_chain(haddad_monmege(100)).with_ends({200}, std::vector<State>{0})},
          .starts = {Start::state(100)},
          .steps = {Horizon::ever()},
          .quantity = std::move(quantity)};
}

TEST(AnyQuestion, NeitherPassesNorFailsOnWalksThatAreCutOff) {
  for (const Grid& grid : {long_walks({}), long_walks(Reward::time())}) {
    const Verdict verdict = validate(grid, {}, {.budgets = {{SimMethod::walkers, 2}}});
    ASSERT_EQ(verdict.outcome, Outcome::inconclusive) << verdict;
    EXPECT_EQ(verdict.shortfall->cut_off, 1U);
    EXPECT_FALSE(verdict.shortfall->walks_needed);
    const Verdict sharp = validate(grid);
    EXPECT_TRUE(sharp.passed()) << sharp;
    EXPECT_EQ(sharp.effort.size(), 1U);
  }
}

TEST(AnyQuestion, ValidatesAModelOfOnesOwn) {
  const Model ruin =
      Generator<int>{.start = 2,
                     .successors =
                         [](const int& coins) {
                           return Generator<int>::Successors{{coins - 1, 1}, {coins + 1, 1}};
                         },
                     .lost = [](const int& coins) { return coins == 0 || coins == 5; }};
  const Grid grid{.models = {ruin}, .steps = {3, Horizon::ever()}, .quantity = Reward::time()};
  const ValidateOptions options{.budgets = {{SimMethod::automatic}, {SimMethod::walkers, 100}}};
  const Verdict verdict = validate(grid, {}, options);
  EXPECT_TRUE(verdict.passed()) << verdict;
  EXPECT_EQ(validate(grid, always(6), options).rejected, 1U);
  EXPECT_NE(converge_method(grid), SimMethod::population);
}

TEST(AnyQuestion, TakesAUsersEstimatorOfATotal) {
  const auto tosses = [](double bias) {
    const Estimator mine{.name = "mine",
                         .run = [=](const Case& /*problem*/, std::uint64_t walks, Stream& random) {
                           double sum = 0;
                           for (std::uint64_t walk = 0; walk < walks; ++walk)
                             sum += random() % 2 == 0 ? 2 : -2;
                           return Probability(sum / static_cast<double>(walks) + bias);
                         }};
    return outcome_of(fair_game(), 0, {.budgets = {{mine, 100'000}}});
  };
  EXPECT_EQ(tosses(0), Outcome::pass);
  EXPECT_EQ(tosses(-0.2), Outcome::fail);
}

}  // namespace
}  // namespace knightwalk::test
