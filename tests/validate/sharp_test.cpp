// Validation by splitting and by mesh. A correct solver fails each one here with a chance of at
// most its alpha.
#include <gtest/gtest.h>

#include "knightwalk/knightwalk.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {
namespace {

class SharpValidation : public testing::TestWithParam<SimMethod> {
 protected:
  static ValidateOptions sharp(std::uint64_t population = 0) {
    return {.budgets = {{GetParam(), population}}};
  }
};

INSTANTIATE_TEST_SUITE_P(Methods, SharpValidation,
                         testing::Values(SimMethod::splitting, SimMethod::mesh),
                         [](const auto& tried) { return estimator_of(tried.param).name; });

int failures_in(int seeds, const Problem& problem, double factor, ValidateOptions options) {
  const Solver solver = [answer = solve(problem) * factor](const Problem&) { return answer; };
  options.machine.threads = 1;
  int failures = 0;
  for (options.seed = 1; std::cmp_less_equal(options.seed, seeds); ++options.seed) {
    if (validate(grid_of(problem), solver, options).outcome == Outcome::fail) ++failures;
  }
  return failures;
}

/// Here the bound on the variance is the variance, so the test has no slack.
Problem tight_case() { return {Board(1, 2), parse_moves("0:1 0:-1*9"), {0, 0}, 100}; }

TEST(DefaultValidation, ResolvesRareCasesByDefault) {
  const Grid grid{.boards = parse_boards("1..8"), .steps = Steps::range(0, 100)};
  const Verdict by_default = validate(grid);
  EXPECT_TRUE(by_default.passed()) << by_default;
  EXPECT_EQ(by_default.effort.at(1).method, SimMethod::mesh);
  EXPECT_LE(by_default.worst_detectable, 1e-6);
  const Verdict verdict = validate(grid, {}, {.budgets = {{SimMethod::splitting}}});
  EXPECT_TRUE(verdict.passed()) << verdict;
  EXPECT_LE(verdict.worst_detectable, 1e-5);
  EXPECT_GT(verdict.worst_detectable, 5e-6);
}

TEST_P(SharpValidation, PassesEverySceneAtTheMostWalks) {
  for (const Scene& scene : scenes()) {
    const Batch& batch = scene.batch;
    ValidateOptions options = sharp(kMaxWalks);
    options.alpha = 1e-5;
    options.resolve = 1e-6;
    const Verdict verdict = validate({.models = {batch.model},
                                      .starts = {batch.starts.begin(), batch.starts.end()},
                                      .steps = batch.steps},
                                     {}, options);
    EXPECT_TRUE(verdict.passed()) << scene.name << ": " << verdict;
  }
}

TEST_P(SharpValidation, PassesWhereProbabilitiesAreNextToOne) {
  Grid grid{.boards = {Board(100)}, .starts = {}, .steps = Steps::range(0, 40)};
  for (int row = 20; row <= 50; row += 6) grid.starts.emplace_back(row, 50);
  for (const double tolerance : {1e-12, 0.0}) {
    ValidateOptions options = sharp();
    options.tolerance = tolerance;
    const Verdict verdict = validate(grid, {}, options);
    EXPECT_TRUE(verdict.passed()) << verdict;
  }
}

// A rate of 0.05 gives over 85 failures in 1,000, or under 15, less than once in 500,000 tries.
TEST_P(SharpValidation, FailsACorrectSolverNoMoreOftenThanAlpha) {
  const auto failures = [](std::uint64_t population) {
    ValidateOptions options = sharp(population);
    options.alpha = 0.05;
    return failures_in(1'000, tight_case(), 1, options);
  };
  for (const std::uint64_t population : {10, 1'000, 100'000}) EXPECT_LE(failures(population), 85);
  const int at_the_most = failures(kMaxWalks);
  EXPECT_LE(at_the_most, 85);
  EXPECT_GE(at_the_most, 15);
}

// A power of 0.9 gives under 328 catches in 400 less than once in 1,000,000 tries.
TEST_P(SharpValidation, CatchesAnErrorOfTheDetectableSize) {
  for (const Problem& problem : {tight_case(), Problem{.board = Board(4), .steps = 30}}) {
    for (const std::uint64_t population : {std::uint64_t{10'000'000}, kMaxWalks}) {
      const ValidateOptions options = sharp(population);
      const double error = validate(grid_of(problem), {}, options).worst_detectable.to_double();
      EXPECT_GE(failures_in(400, problem, 1 + error, options), 328);
      EXPECT_GE(failures_in(400, problem, 1 - error, options), 328);
      EXPECT_LT(failures_in(400, problem, 1 + error / 2, options), 328);
    }
  }
}

// The starts of a mesh share their noise, which Bonferroni's split allows. A rate of 0.05 gives
// over 38 failures in 400 less than once in 10,000 tries.
TEST_P(SharpValidation, KeepsItsAlphaOverAWholeGrid) {
  const Grid grid{
      .boards = {Board(1, 2), Board(2, 3)}, .moves = tight_case().moves, .steps = {1, 2, 30}};
  ValidateOptions options = sharp(kMaxWalks);
  options.alpha = 0.05;
  int failures = 0;
  for (options.seed = 1; options.seed <= 400; ++options.seed)
    failures += validate(grid, {}, options).rejected > 0 ? 1 : 0;
  EXPECT_LE(failures, 38);
  EXPECT_GT(failures, 0);
}

TEST_P(SharpValidation, ExposesSinglePrecisionWhereNothingUnderflows) {
  const Grid grid{.boards = {Board(25)}, .starts = {{0, 0}, {5, 9}, {12, 12}}, .steps = {50, 100}};
  EXPECT_EQ(validate(grid, planted(Bug::single_precision), sharp(kMaxWalks)).outcome,
            Outcome::fail);
}

TEST_P(SharpValidation, NamesTheBestResolutionThatCanBeReached) {
  const Grid grid = grid_of(Problem{.steps = 100});
  const auto at = [&](double resolve) {
    return validate(grid, {}, {.budgets = sharp().budgets, .resolve = resolve});
  };
  const Verdict beyond = at(1e-10);
  ASSERT_EQ(beyond.outcome, Outcome::inconclusive);
  EXPECT_FALSE(beyond.shortfall->walks_needed);
  const double best = beyond.shortfall->finest_resolve.to_double();
  EXPECT_TRUE(at(best).passed());
  EXPECT_FALSE(at(0.99 * best).passed());
}

TEST_P(SharpValidation, DoesNotTrustASmallPopulation) {
  const Verdict verdict = validate(grid_of(Problem{.steps = 100}), {}, sharp(1'000));
  EXPECT_EQ(verdict.outcome, Outcome::inconclusive);
  EXPECT_EQ(verdict.population_wanted, 80'000U);
}

// A simulator with a wrong move or edge walks another problem than the table solves.
TEST_P(SharpValidation, CatchesAWrongMoveOrEdgeInTheSimulator) {
  const Problem meant{Board(5, 9), parse_moves("1:2*300 -1:0*200 0:-1*400 2:-1*100"), {2, 5}, 60};
  const Solver table_of_meant = [&](const Problem&) { return solve(meant); };
  const auto outcome_if_walked = [&](const Board& board, const char* moves) {
    const Problem walked{board, parse_moves(moves), meant.start, meant.steps};
    return validate(grid_of(walked), table_of_meant, sharp()).outcome;
  };
  EXPECT_EQ(outcome_if_walked(Board(5, 9), "1:2*3 -1:0*2 0:-1*4 2:-1"), Outcome::pass);
  EXPECT_EQ(outcome_if_walked(Board(5, 10), "1:2*3 -1:0*2 0:-1*4 2:-1"), Outcome::fail);
  EXPECT_EQ(outcome_if_walked(Board(5, 9), "1:2*3 -1:0*2 0:-1*4 2:1"), Outcome::fail);
  EXPECT_EQ(outcome_if_walked(Board(5, 9), "1:2*300 -1:0*200 0:-1*400 2:-1*101"), Outcome::fail);
}

}  // namespace
}  // namespace knightwalk::test
