// A correct solver fails each validation here with a chance of at most its alpha, 1e-3 by default.
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <limits>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

Grid small_grid() { return {.boards = parse_boards("3..5,4x6"), .steps = Steps::range(0, 3)}; }

ValidateOptions walkers(std::uint64_t walks) { return {.budgets = {{SimMethod::walkers, walks}}}; }

/// Right everywhere but in one case.
Solver wrong_at(const Problem& where, Probability answer) {
  return [=](const Problem& problem) { return problem == where ? answer : solve(problem); };
}

TEST(Validate, PassesACorrectSolverAndSaysHowSharply) {
  const Verdict verdict = validate(small_grid(), {}, walkers(1'000'000));
  EXPECT_TRUE(verdict.passed()) << verdict;
  EXPECT_EQ(verdict.cases, 4U * (9 + 16 + 25 + 24));
  EXPECT_GT(verdict.worst_detectable, 0.02);
  EXPECT_LT(verdict.worst_detectable, 0.1);
}

// If each of 200 runs failed with a chance of 0.05, more than 25 would fail once in 100,000 tries.
// Not sharing alpha among the cases must fail far more, or this test could not fail.
TEST(Validate, FailsACorrectSolverNoMoreOftenThanAlpha) {
  int failures = 0;
  int failures_without_sharing = 0;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    ValidateOptions options = walkers(10'000);
    options.seed = seed;
    options.alpha = 0.05;
    double least = 1;
    const Verdict verdict = validate(small_grid(), {}, options, [&](const JudgedCase& judged) {
      least = std::min(least, judged.evidence[0].p_value);
    });
    if (verdict.outcome == Outcome::fail) ++failures;
    if (least <= options.alpha) ++failures_without_sharing;
  }
  EXPECT_LE(failures, 25);
  EXPECT_GT(failures_without_sharing, 150);
}

TEST(Validate, CatchesEachPlantedBugInItsSmallestCase) {
  const auto smallest = [](Bug bug) {
    const Verdict verdict = validate(small_grid(), planted(bug), walkers(100'000));
    return verdict.first_failure ? to_string(verdict.first_failure->problem) : "none";
  };
  EXPECT_EQ(smallest(Bug::missing_move), "knight on 3x3 from 0,0, 1 step");
  EXPECT_EQ(smallest(Bug::doubled_move), "knight on 3x3 from 0,0, 1 step");
  EXPECT_EQ(smallest(Bug::edge_off_by_one), "knight on 3x3 from 0,1, 1 step");
  EXPECT_EQ(smallest(Bug::extra_step), "knight on 3x3 from 0,0, 0 steps");
  EXPECT_EQ(smallest(Bug::swapped_axes), "knight on 4x6 from 0,4, 0 steps");
}

TEST(Validate, CannotSeeSwappedAxesOnSquares) {
  const Grid squares{.boards = {Board(5)}, .steps = {1, 2}};
  const Verdict verdict = validate(squares, planted(Bug::swapped_axes), walkers(100'000));
  EXPECT_TRUE(verdict.passed());
  EXPECT_FALSE(verdict.differs_from_table);
}

TEST(Validate, RejectsWhatIsNoProbability) {
  const Problem rare{.steps = 100};
  for (const double answer : {std::numeric_limits<double>::quiet_NaN(),
                              std::numeric_limits<double>::infinity(), -1e-6, 1.001}) {
    EXPECT_EQ(validate(grid_of(rare), wrong_at(rare, answer), walkers(10)).rejected, 1U) << answer;
  }
}

TEST(Validate, HoldsCertainCasesToTheTolerance) {
  const auto rejected = [](const Problem& problem, double answer) {
    return validate(grid_of(problem), wrong_at(problem, answer), walkers(10)).rejected;
  };
  const Problem safe{.start = {3, 3}, .steps = 1};
  EXPECT_EQ(rejected(safe, 1.0000000000000002), 0U);
  EXPECT_EQ(rejected(safe, 1 - 1e-9), 1U);
  EXPECT_EQ(rejected({.board = Board(2), .steps = 1}, 1e-30), 1U);
}

TEST(Validate, AllowsForRoundingThatTheWalksCanSee) {
  // The table's 1 is off by 4.5e-12, which is more than the tolerance.
  const Problem lazy{Board(1, 14), parse_moves("0:0*1000000 0:1"), {0, 0}, 1'000'000};
  const ValidateOptions most{.budgets = {{SimMethod::population, kMaxWalks}}};
  EXPECT_TRUE(validate(grid_of(lazy), ExactMethod::table, most).passed());
}

TEST(Validate, IsInconclusiveWhereWalksSeeNothing) {
  const Problem rare{.steps = 100};
  for (const Solver& solver : {Solver(), wrong_at(rare, 1e-7), wrong_at(rare, 0.0)}) {
    const Verdict verdict = validate(grid_of(rare), solver, walkers(1'000'000));
    EXPECT_EQ(verdict.outcome, Outcome::inconclusive);
    EXPECT_EQ(verdict.unresolved, 1U);
  }
}

TEST(Validate, NamesWalksThatDoSettleIt) {
  const Grid grid = grid_of(Problem{.steps = 30});
  const Verdict weak = validate(grid, {}, walkers(1000));
  ASSERT_TRUE(weak.shortfall && weak.shortfall->walks_needed);
  EXPECT_TRUE(validate(grid, {}, walkers(*weak.shortfall->walks_needed)).passed());
  EXPECT_FALSE(validate(grid, {}, walkers(*weak.shortfall->walks_needed / 3)).passed());
}

TEST(Validate, ChoosesWalksToReachTheResolution) {
  ValidateOptions options = walkers(0);
  options.resolve = 0.01;
  const Verdict verdict = validate(grid_of(Problem()), {}, options);
  EXPECT_TRUE(verdict.passed());
  EXPECT_LE(verdict.worst_detectable, 0.01);
  EXPECT_GT(verdict.worst_detectable, 0.005);
}

TEST(Validate, TakesTheWordOfTheSharpestMethod) {
  const ValidateOptions both{
      .budgets = {{SimMethod::reference, 10}, {SimMethod::walkers, 1'000'000}}};
  EXPECT_TRUE(validate(grid_of(Problem()), {}, both).passed());
  const Verdict verdict = validate(grid_of(Problem()), wrong_at({}, 0.02), both);
  ASSERT_TRUE(verdict.first_failure);
  EXPECT_EQ(verdict.first_failure->evidence.method, SimMethod::walkers);
}

TEST(Validate, RefusesASolverThatSkipsCases) {
  const Solver lazy("lazy", [](const Batch&, const Progress&) { return Solver::Answers(); });
  EXPECT_THAT(refusal([&] { return validate(grid_of(Problem()), lazy); }),
              HasSubstr("lazy did not answer every case"));
}

/// Walks that are lost with the chance 1/2 at each step, on a board of two cells.
Problem coin_tosses() { return {Board(1, 2), parse_moves("0:1 0:-1"), {0, 0}, 3}; }

/// Unbiased for `factor` times the truth. A share of its walks weighs `weight`, and the rest 0.
Estimator weighted_coins(double factor, double weight = 1) {
  return {.name = "coins", .run = [=](const Problem& problem, std::uint64_t walks, Stream& random) {
            const double chance = factor * std::pow(0.5, problem.steps) / weight;
            const auto hits = boost::random::binomial_distribution<std::int64_t>(
                static_cast<std::int64_t>(walks), chance)(random);
            return Probability(weight * static_cast<double>(hits) / static_cast<double>(walks));
          }};
}

int outcomes_in(int seeds, Outcome wanted, ValidateOptions options, double answer = 0.125) {
  options.machine.threads = 1;
  int count = 0;
  for (options.seed = 1; std::cmp_less_equal(options.seed, seeds); ++options.seed) {
    const Solver solver = [=](const Problem& /*problem*/) { return answer; };
    count += validate(grid_of(coin_tosses()), solver, options).outcome == wanted ? 1 : 0;
  }
  return count;
}

TEST(OwnEstimator, ThatCountsIsHeldToTheBinomialTest) {
  const auto counting = [](double factor) {
    return Estimator{.name = "mine",
                     .run =
                         [=](const Problem& problem, std::uint64_t walks, Stream& random) {
                           const auto hits = boost::random::binomial_distribution<std::int64_t>(
                               static_cast<std::int64_t>(walks),
                               factor * std::pow(0.5, problem.steps))(random);
                           return Tally{walks, static_cast<std::uint64_t>(hits)};
                         },
                     .noise = &binomial_noise()};
  };
  const Grid grid = grid_of(coin_tosses());
  EXPECT_TRUE(validate(grid, {}, {.budgets = {{counting(1)}}}).passed());
  const Verdict biased = validate(grid, {}, {.budgets = {{SimMethod::walkers}, {counting(1.03)}}});
  ASSERT_EQ(biased.outcome, Outcome::fail);
  EXPECT_EQ(biased.first_failure->evidence.method.name(), "mine");
  EXPECT_EQ(biased.first_failure->replay, "");
}

TEST(OwnEstimator, ThatWeighsPassesAndFailsIfItIsBiased) {
  Grid grid = grid_of(coin_tosses());
  grid.steps = Steps::range(0, 3);
  const Verdict fair = validate(grid, {}, {.budgets = {{weighted_coins(1, 4)}}});
  EXPECT_TRUE(fair.passed()) << fair;
  EXPECT_EQ(fair.effort.at(0).most_walks, kDefaultWalks);
  const Verdict biased = validate(grid, {}, {.budgets = {{weighted_coins(1.06, 4)}}});
  ASSERT_EQ(biased.rejected, 4U) << biased;
  EXPECT_EQ(biased.first_failure->evidence.replicates, kDefaultReplicates);
}

// A rate of 0.05 gives over 38 failures in 400 less than once in 10,000 tries. The estimators are
// as noisy as plain walks, 100 times noisier, and so weak that most of their runs are 0.
TEST(OwnEstimator, FailsACorrectSolverNoMoreOftenThanAlpha) {
  for (const MethodBudget& budget : std::vector<MethodBudget>{{weighted_coins(1), 100'000},
                                                              {weighted_coins(1, 100), 1'000'000},
                                                              {weighted_coins(1), 16}})
    EXPECT_LE(outcomes_in(400, Outcome::fail, {.budgets = {budget}, .alpha = 0.05}), 38);
}

// A power of 0.9 gives under 78 catches in 100 less than once in 8,000 tries.
TEST(OwnEstimator, NeverPassesWhereItCouldNotFail) {
  for (const double weight : {1, 100}) {
    ValidateOptions options{.budgets = {{weighted_coins(1, weight)}}};
    double error = 0;
    for (options.seed = 1; options.seed <= 20; ++options.seed)
      error += validate(grid_of(coin_tosses()), {}, options).worst_detectable.to_double() / 20;
    EXPECT_GE(outcomes_in(100, Outcome::fail, options, 0.125 * (1 + error)), 78) << weight;
    options.resolve = error / 4;
    EXPECT_EQ(outcomes_in(20, Outcome::pass, options), 0) << weight;
  }
  // Runs that all tie show no spread, and are still only so many walks.
  const Estimator constant{.name = "constant", .run = [](const Problem&, std::uint64_t, Stream&) {
                             return Probability(0.125);
                           }};
  EXPECT_EQ(outcomes_in(1, Outcome::inconclusive, {.budgets = {{constant, 32}}}), 1);
}

TEST(OwnModel, IsValidatedEstimatedAndConvergesLikeAnyOther) {
  using Path = std::vector<std::pair<int, int>>;
  const Model walk = Generator<Path>{
      .start = {{0, 0}},
      .successors =
          [](const Path& path) {
            Generator<Path>::Successors next(4, {path, 1});
            for (int move = 0; move < 4; ++move) {
              auto cell = path.back();
              (move < 2 ? cell.first : cell.second) += move % 2 * 2 - 1;
              next[move].first.push_back(cell);
            }
            return next;
          },
      .lost = [](const Path& path) { return std::ranges::count(path, path.back()) > 1; }};
  const Grid grid{.models = {walk}, .steps = Steps::range(0, 5)};
  const Verdict verdict = validate(grid);
  EXPECT_TRUE(verdict.passed()) << verdict;
  const Solver off = [](const Case& problem) {
    return problem.steps() == 5 ? Probability(285.0 / 1024) : solve(problem);
  };
  EXPECT_EQ(validate(grid, off).rejected, 1U);

  // No solver could list the walks of 60 steps, of which 1.17 * 2.63816^n * n^(11/32) avoid
  // themselves, to within a few percent.
  const Estimate rare = estimate(Case{walk, Start::state(0), 60}, {.walks = 4'000});
  EXPECT_EQ(rare.method.name(), "fleming-viot");
  const double expected = 1.177 * std::pow(2.63816 / 4, 60) * std::pow(60, 11.0 / 32);
  EXPECT_NEAR(rare.value.to_double() / expected, 1, 0.6);

  const Convergence found = converge(Case{walk, Start::state(0), 3},
                                     {.budgets = {{SimMethod::population, 1'000}}, .replicates = 5})
                                .front();
  EXPECT_EQ(found.exact, 36.0 / 64);
  EXPECT_EQ(power({.models = {walk}, .steps = {3}},
                  {.budgets = {{SimMethod::splitting, kMaxWalks}}, .replicates = 1})
                .back()
                .detections.at(0)
                .caught,
            0U);
}

}  // namespace
}  // namespace knightwalk::test
