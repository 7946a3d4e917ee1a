// A correct solver fails each validation here with a chance of at most its alpha, 1e-3 by default.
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
  const Grid grid = grid_of({.steps = 30});
  const Verdict weak = validate(grid, {}, walkers(1000));
  ASSERT_TRUE(weak.shortfall && weak.shortfall->walks_needed);
  EXPECT_TRUE(validate(grid, {}, walkers(*weak.shortfall->walks_needed)).passed());
  EXPECT_FALSE(validate(grid, {}, walkers(*weak.shortfall->walks_needed / 3)).passed());
}

TEST(Validate, ChoosesWalksToReachTheResolution) {
  ValidateOptions options = walkers(0);
  options.resolve = 0.01;
  const Verdict verdict = validate(grid_of({}), {}, options);
  EXPECT_TRUE(verdict.passed());
  EXPECT_LE(verdict.worst_detectable, 0.01);
  EXPECT_GT(verdict.worst_detectable, 0.005);
}

TEST(Validate, TakesTheWordOfTheSharpestMethod) {
  const ValidateOptions both{
      .budgets = {{SimMethod::reference, 10}, {SimMethod::walkers, 1'000'000}}};
  EXPECT_TRUE(validate(grid_of({}), {}, both).passed());
  const Verdict verdict = validate(grid_of({}), wrong_at({}, 0.02), both);
  ASSERT_TRUE(verdict.first_failure);
  EXPECT_EQ(verdict.first_failure->evidence.method, SimMethod::walkers);
}

TEST(Validate, RefusesASolverThatSkipsCases) {
  const Solver lazy("lazy", [](const Batch&, const Progress&) { return Solver::Answers(); });
  EXPECT_THAT(refusal([&] { return validate(grid_of({}), lazy); }),
              HasSubstr("lazy did not answer every case"));
}

}  // namespace
}  // namespace knightwalk::test
