// The methods whose runs share their walks. Each check says how often correct code would fail it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/kinds.hpp"
#include "sim/src/random/alias_table.hpp"
#include "support/covers.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {
namespace {

const Estimator& method_called(std::string_view name) {
  return estimator_of(value_named(sim_methods(), name, "method"));
}

Moves with_mirrors(const Moves& moves) {
  std::vector<Move> list;
  // Only moves that lead downwards are kept of a large piece, or its mirrors would pass the limits.
  for (const Move& move : moves.list()) {
    if (moves.list().size() <= kMaxMoves / 2 || move.rows > 0)
      list.insert(list.end(), {move, {-move.rows, -move.cols, move.weight}});
  }
  return Moves(list);
}

Problem on_square(int side, std::int64_t steps, Cell start) {
  return {.board = Board(side), .start = start, .steps = steps};
}

Convergence experiment(std::string_view method, const Case& problem,
                       std::vector<std::uint64_t> walks, std::uint64_t replicates) {
  return converge(problem, {.replicates = replicates,
                            .estimators = {method_called(method)},
                            .walks = std::move(walks)})
      .front();
}

class SharedWalks : public testing::TestWithParam<std::string_view> {
 protected:
  static const Estimator& method() { return method_called(GetParam()); }

  /// With a piece that the method can take.
  static Batch suited(Batch batch) {
    const BoardModel& plain = *batch.model.geometry();
    if (!method().why_not_for(batch.model).empty())
      batch.model = Model(plain.board, with_mirrors(plain.moves));
    return batch;
  }

  /// Whether walks on `walked` fit the exact values of `solved`. The odd number of walks in a run
  /// leaves a part of a pair, a pack and a group. A false alarm has a nominal chance of 1e-6.
  static bool fits(const Batch& walked, const Batch& solved, std::uint64_t walks_of_a_run) {
    const auto cases = static_cast<double>(solved.starts.size() * solved.steps.size());
    const auto found = estimate(jobs_of(walked), {.method = method(),
                                                  .walks = 100 * walks_of_a_run,
                                                  .replicates = 100,
                                                  .confidence = 1 - 1e-6 / cases});
    return covers(found, solved);
  }
};

TEST_P(SharedWalks, AreUnbiasedInEveryScene) {
  for (const Scene& scene : scenes()) {
    const Batch batch = suited(scene.batch);
    EXPECT_TRUE(fits(batch, batch, 301)) << scene.name;
  }
}

TEST_P(SharedWalks, AreUnbiasedInRandomProblems) {
  for_all([&] {
    const Batch batch = suited(batch_of(any_problem(12, 20)));
    return fits(batch, batch, 1001);
  });
}

// Any bias that comes of a small population would be largest here.
TEST_P(SharedWalks, AreUnbiasedWithThreeWalksToARun) {
  const Problem problem{Board(5, 9, {{1, 4}, {3, 3}}),
                        with_mirrors(parse_moves("1:2*3 0:1*4 2:-1")), Start::uniform(), 5};
  const Estimate found = estimate(
      problem, {.method = method(), .walks = 60'000, .replicates = 20'000, .confidence = 1 - 1e-6});
  EXPECT_LT(found.low, solve(problem));
  EXPECT_GT(found.high, solve(problem));
  EXPECT_LT(found.relative_half_width(), 0.1);
}

TEST_P(SharedWalks, ShowAWrongMoveEdgeOrHole) {
  const Batch right{{Board(5, 9, {{1, 4}}), with_mirrors(parse_moves("1:2*3 0:1*4 2:-1"))},
                    {{2, 5}, Start::uniform()},
                    Steps::range(1, 4)};
  ASSERT_TRUE(fits(right, right, 2501));
  Batch wrong = right;
  wrong.model = {right.model.geometry()->board, with_mirrors(parse_moves("1:2*4 0:1*4 2:-1"))};
  EXPECT_FALSE(fits(wrong, right, 2501));
  for (const Board& board : {Board(6, 9, {{1, 4}}), Board(5, 9, {{3, 4}}), Board(5, 9)}) {
    wrong.model = {board, right.model.geometry()->moves};
    EXPECT_FALSE(fits(wrong, right, 2501)) << to_string(board);
  }
}

TEST_P(SharedWalks, HaveTheSameBitsAloneAsInAGridOnAnyMachine) {
  const std::vector<InstructionSet> sets = InstructionSet::supported();
  for (const Moves& moves : {Moves(), with_mirrors(parse_moves("1:2*3 0:1*4 2:-1"))}) {
    const Batch batch{{Board(30, 40, {{1, 4}, {20, 9}}), moves},
                      {{0, 0}, {15, 20}, Start::uniform()},
                      {0, 3, 21}};
    EstimateOptions options{.method = method(), .walks = 90'001, .machine = {3}};
    const auto grid = estimate(jobs_of(batch), options);
    for (std::size_t i = 0; i < 9; ++i) {
      options.machine = {1, sets[i % sets.size()]};
      const Estimate alone = estimate(batch.problem(i / 3, i % 3), options);
      const Estimate& within = grid[i / 3].values[i % 3];
      EXPECT_EQ(alone.value, within.value) << i;
      EXPECT_EQ(alone.high, within.high) << i;
      EXPECT_EQ(alone.effective_sample_size, within.effective_sample_size) << i;
    }
  }
}

// Users' saved results depend on these never changing.
TEST_P(SharedWalks, GiveTheKnownBits) {
  const std::map<std::string_view, std::uint64_t> known{{"antithetic", 4517980934360968652U},
                                                        {"rosenbluth", 1770702272682403221U},
                                                        {"importance", 3192686942536039875U},
                                                        {"fleming-viot", 578206965605861551U},
                                                        {"stratified", 9744474157206572485U}};
  Fingerprint hash;
  for (const Scene& scene : scenes()) {
    const EstimateOptions options{.method = method(), .walks = 2001, .replicates = 2};
    for (const Curve<Estimate>& curve : estimate(jobs_of(suited(scene.batch)), options))
      hash.add(to_string(curve.values.back().value));
  }
  EXPECT_EQ(hash.value(), known.at(GetParam()));
}

TEST_P(SharedWalks, PassAnAudit) {
  EXPECT_EQ(audit(Simulator(method()), {.budget = kQuickAuditWalks}).outcome, Outcome::pass);
}

TEST_P(SharedWalks, ClaimNoCertaintyWhereAllRunsTie) {
  const EstimateOptions options{.method = method(), .walks = 1000};
  // One walk in a million leaves the board.
  const Problem nearly_sure{Board(1), parse_moves("0:0*1000000 0:1 0:-1"), {0, 0}, 1};
  const Estimate sure = estimate(nearly_sure, options);
  EXPECT_LT(sure.low, solve(nearly_sure));
  EXPECT_GT(sure.high, solve(nearly_sure));
  const Estimate lost = estimate(on_square(3, 2, {1, 1}), options);
  EXPECT_EQ(lost.value, 0.0);
  EXPECT_GT(lost.high, 1e-3);
}

TEST_P(SharedWalks, ReachAPrecision) {
  for (const Problem& problem : {on_square(8, 10, {0, 0}), on_square(30, 3, {15, 15})}) {
    const Estimate found = estimate(problem, {.method = method(), .precision = 0.03});
    EXPECT_FALSE(found.too_wide);
    EXPECT_TRUE(found.vouched);
    EXPECT_LE(found.relative_half_width(), 0.03);
  }
}

// Of 1,000 intervals that each miss with a chance of 5%, more than 82 miss once in 1e5 times. There
// are 70 such counts.
TEST_P(SharedWalks, SeldomVouchForAnIntervalThatMisses) {
  const Problem lopsided{Board(7, 9, {{1, 4}, {3, 3}}),
                         with_mirrors(parse_moves("1:2*30 0:1*40 2:-1 0:0*9")), Start::uniform(),
                         15};
  for (const Problem& problem : {on_square(8, 10, {0, 0}), on_square(8, 40, {3, 3}),
                                 on_square(8, 100, {0, 0}), on_square(12, 3, {5, 5}), lopsided}) {
    std::vector<std::uint64_t> walks{100, 1000};
    if (problem.steps < 100) walks.push_back(4000);
    for (const BudgetResult& budget : experiment(GetParam(), problem, walks, 1000).budgets)
      EXPECT_LE(budget.vouched_misses, 0.082) << to_string(problem) << ", " << budget.walks;
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, SharedWalks,
                         testing::Values("antithetic", "rosenbluth", "importance", "fleming-viot",
                                         "stratified"),
                         [](const auto& tried) {
                           return std::string(tried.param.substr(0, tried.param.find('-')));
                         });

// Without its effective sample size, the method would fail the test above by far.
TEST(Rosenbluth, DoesNotVouchForTheIntervalsOfLongWalks) {
  const BudgetResult hundred =
      experiment("rosenbluth", on_square(8, 100, {0, 0}), {1000}, 1000).budgets[0];
  EXPECT_LT(hundred.coverage.value, 0.9);
  EXPECT_LE(hundred.vouched_misses, 0.082);
  const BudgetResult thousand =
      experiment("rosenbluth", on_square(8, 1000, {0, 0}), {1000}, 200).budgets[0];
  EXPECT_LT(thousand.coverage.value, 0.1);
  EXPECT_LE(thousand.vouched_misses, 0.082);
  EXPECT_FALSE(thousand.shows_error);
}

// Most survivors take a move that few samples of 300 walks hold, and the other weights look even.
TEST(Rosenbluth, DoesNotVouchForASampleThatMayLackARareMove) {
  const Problem problem{Board(4, 3, parse_cells("1,0 1,1 1,2")),
                        parse_moves("-1:1 0:2*1000 0:1*1000 0:-1*2"),
                        {0, 0},
                        3};
  const BudgetResult budget = experiment("rosenbluth", problem, {300}, 200).budgets[0];
  EXPECT_LT(budget.coverage.value, 0.5);
  EXPECT_GT(budget.effective_sample_size, kLeastEffectiveSize);
  EXPECT_EQ(budget.vouched, 0);
}

/// Nearly all late survivors went through two or more turns of a chance of 1e-3, and then stay.
Case with_a_passage(std::int64_t steps) {
  const Chain chain = parse_chain(
      "6 10\n0 1 0.999\n0 2 0.001\n1 1 0.5\n1 5 0.5\n2 1 0.999\n2 3 0.001\n3 1 0.999\n"
      "3 4 0.001\n4 4 1\n5 5 1\n");
  return {chain.with_ends({5}), Start::state(0), steps};
}

TEST(UnguidedWalks, DoNotVouchWhereTheyMissedARoute) {
  for (const char* name : {"rosenbluth", "fleming-viot"}) {
    const EstimateOptions options{.method = method_called(name), .walks = 100'000};
    const Estimate blind = estimate(with_a_passage(100), options);
    EXPECT_LT(blind.high, 1e-20);
    EXPECT_GT(blind.effective_sample_size, kLeastEffectiveSize);
    EXPECT_FALSE(blind.vouched) << name;
    EXPECT_EQ(experiment(name, with_a_passage(100), {1000}, 20).budgets[0].vouched, 0) << name;
    // After a few steps the passage holds too little to matter.
    EXPECT_TRUE(estimate(with_a_passage(5), options).vouched) << name;
  }
  const Estimate guided =
      estimate(with_a_passage(100), {.method = method_called("importance"), .walks = 1000});
  EXPECT_TRUE(guided.vouched);
  EXPECT_NEAR(guided.value.to_double(), 1e-9, 1e-10);
}

// A survey withholds its word from about one right run in forty.
TEST(UnguidedWalks, VouchForARareValueOnlyAfterASurvey) {
  EXPECT_GT(experiment("fleming-viot", on_square(8, 60, {0, 0}), {10'000}, 40).budgets[0].vouched,
            0.7);
  const Problem wide = on_square(40, 2000, {20, 20});
  EstimateOptions options{.method = method_called("fleming-viot"),
                          .walks = 20'000,
                          .confidence = 1 - 1e-4,
                          .survey_seconds = 0};
  const Estimate found = estimate(wide, options);
  EXPECT_GT(found.effective_sample_size, kLeastEffectiveSize);
  EXPECT_FALSE(found.vouched);
  // So many survive here that no route which all walks missed could matter.
  EXPECT_TRUE(estimate(on_square(40, 100, {20, 20}), options).vouched);
}

TEST(OwnEstimator, IsNotVouchedForWhereItMissedARoute) {
  const Estimator blind{.name = "blind", .run = [](const Case&, std::uint64_t, Stream& random) {
                          return Probability(1e-30 * static_cast<double>(1 + random() % 2));
                        }};
  EXPECT_FALSE(estimate(with_a_passage(100), {.walks = 16, .estimator = blind}).vouched);
}

// From the middle of a row of three, a first step is free and the second keeps half of the weight.
// From its ends it is the other way round, and after three steps the weights are 1/2 or 1/4.
TEST(Rosenbluth, ReportsKishsEffectiveSampleSize) {
  const Problem problem{Board(1, 3), parse_moves("0:1 0:-1"), Start::uniform(), 3};
  const Estimate found = estimate(problem, {.method = method_called("rosenbluth"), .walks = 1000});
  const double heavy = 4 * found.value.to_double() - 1;
  EXPECT_NEAR(found.effective_sample_size.value_or(0),
              1000 * (1 + heavy) * (1 + heavy) / (1 + 3 * heavy), 1e-9);
}

// With 2,000 replicates a variance is known to 3%, and each bound lies ten such errors away or
// more.
TEST(VarianceReduction, IsThatOfEachMethod) {
  const auto reduction = [](std::string_view method, Cell start) {
    const BudgetResult budget =
        experiment(method, on_square(8, 10, start), {1000}, 2000).budgets[0];
    return budget.variance_reduction.value_or(Measured<Probability>{}).value.to_double();
  };
  EXPECT_GT(reduction("rosenbluth", {0, 0}), 30);
  EXPECT_GT(reduction("fleming-viot", {0, 0}), 5);
  EXPECT_GT(reduction("importance", {0, 0}), 300);
  EXPECT_THAT(reduction("antithetic", {3, 3}), testing::AllOf(testing::Gt(0.45), testing::Lt(0.9)));
  EXPECT_NEAR(reduction("walkers", {3, 3}), 1, 0.2);
}

// On a board without holes, the mirror of a walk from the very centre is lost at the same step.
TEST(Antithetic, PairsShareTheirFateFromTheCentre) {
  for (const Moves& moves : {Moves(), with_mirrors(parse_moves("1:2*3 0:1*4 2:-1"))}) {
    Kernel kernel = method_called("antithetic").run->kernel({Board(9), moves}, {});
    const Steps steps = Steps::range(1, 30);
    BlockResult found;
    const Start centre(4, 4);
    kernel({.starts = {&centre, 1}, .walks = 8192, .steps = &steps}, found);
    ASSERT_GT(found.survivors.size(), 10U);
    for (const std::uint64_t count : found.survivors) EXPECT_EQ(count % 2, 0U);
  }
}

TEST(Antithetic, SaysWhichMoveHasNoMirror) {
  const Problem problem{.moves = parse_moves("1:2*3 -1:-2")};
  EXPECT_THAT(refusal([&] { return estimate(problem, {.method = method_called("antithetic")}); }),
              testing::HasSubstr("1:2 has no mirror -1:-2 of the same weight"));
}

// The slope's standard error is 0.005.
TEST(Stratified, HasASlopeOfMinusOne) {
  const Convergence found = experiment("stratified", on_square(8, 10, {0, 0}),
                                       {1000, 1'000'000, 1'000'000'000, 1'000'000'000'000}, 200);
  EXPECT_EQ(found.theory_slope, -1);
  EXPECT_NEAR(found.slope.value_or(Slope{}).value, -1, 0.05);
  EXPECT_EQ(found.budgets[0].unfit, "the cells have too few walkers");
}

// Their standard errors are under a tenth of these bounds.
TEST(Importance, FindsRareSurvivalOnTheBoardAndInAMaze) {
  std::vector<Cell> walls;
  for (int row = 1; row < 15; row += 2) {
    for (int col = 0; col < 14; ++col) walls.push_back({row, row % 4 == 1 ? col : col + 1});
  }
  const Problem maze{Board(15, 15, walls), parse_moves("0:1*3 0:-1 1:0*2 -1:0"), {0, 0}, 300};
  for (const Problem& problem : {on_square(8, 100, {0, 0}), on_square(8, 3000, {0, 0}), maze}) {
    const Estimate found =
        estimate(problem, {.method = method_called("importance"), .walks = 10'000});
    EXPECT_TRUE(found.vouched) << to_string(problem);
    EXPECT_NEAR((found.value / solve(problem)).to_double(), 1, 0.05) << to_string(problem);
  }
}

// Few starts and few routes last, and a guide for other steps than those left would miss them. The
// first bound fails by chance once in 1e5 times.
TEST(Importance, GuidesAUniformStartAndAPieceThatDrifts) {
  const Problem problem{Board(12, 18), parse_moves("0:-1*2 0:0 0:1*1000 1:1*1000 -1:1"),
                        Start::uniform(), 20};
  const BudgetResult budget = experiment("importance", problem, {1000}, 1000).budgets[0];
  EXPECT_LE(budget.vouched_misses, 0.082);
  EXPECT_GT(budget.effective_sample_size, 900);
}

TEST(AliasTable, GivesEachChoiceItsShareAndNoneToAWeightOfZero) {
  for_all([] {
    std::vector<double> weights(any_between(1, 20));
    for (double& weight : weights) weight = any_between(0, 2) == 0 ? 0 : any_magnitude(1e-9, 1e6);
    weights.back() += 1;
    sim_detail::AliasTable<std::size_t> table(weights.size());
    const std::uint32_t row = table.add_row(weights, [](std::size_t choice) { return choice; });
    const auto view = table.view();
    std::vector<double> shares(weights.size());
    for (std::size_t i = 0; i < std::size_t{1} << view.bits; ++i) {
      const auto& slot = view.slots[row + i];
      const double first = static_cast<double>(slot.threshold) * 0x1p-64;
      shares.at(slot.outcomes[0]) += std::ldexp(first, -view.bits);
      shares.at(slot.outcomes[1]) += std::ldexp(1 - first, -view.bits);
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    return std::equal(weights.begin(), weights.end(), shares.begin(),
                      [&](double weight, double share) {
                        return weight == 0 ? share == 0 : std::abs(share - weight / total) < 1e-14;
                      });
  });
}

}  // namespace
}  // namespace knightwalk::test
