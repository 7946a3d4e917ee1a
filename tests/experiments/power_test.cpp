#include <gtest/gtest.h>

#include <set>

#include "knightwalk/knightwalk.hpp"

namespace knightwalk::test {
namespace {

double faulty(Bug bug, const Problem& problem) {
  return planted(bug)(batch_of(problem))[0].values[0].to_double();
}

bool is_right(Bug bug, const Problem& problem) {
  return std::abs(faulty(bug, problem) / solve(problem).to_double() - 1) < 1e-12;
}

TEST(PlantedBugs, GoWrongWhereTheRealOnesDo) {
  EXPECT_NEAR(faulty(Bug::memo_without_steps, {.start = {6, 4}, .steps = 30}), 0.4987, 5e-5);
  EXPECT_TRUE(is_right(Bug::joined_digits, {.board = Board(10), .steps = 100}));
  EXPECT_FALSE(is_right(Bug::joined_digits, {.board = Board(11), .steps = 100}));
  EXPECT_TRUE(is_right(Bug::stale_memo, {}));
  EXPECT_TRUE(is_right(Bug::short_table, {.steps = 99}));
  EXPECT_EQ(faulty(Bug::short_table, {.steps = 100}), solve({.steps = 99}, ExactMethod::table));
  EXPECT_TRUE(is_right(Bug::overflow_32, {.steps = 13}));
  EXPECT_FALSE(is_right(Bug::overflow_32, {.steps = 14}));
  EXPECT_TRUE(is_right(Bug::overflow_64, {.steps = 25}));
  EXPECT_FALSE(is_right(Bug::overflow_64, {.steps = 26}));
  EXPECT_EQ(faulty(Bug::ended_paths, {.board = Board(3), .steps = 2}), 4.0 / 22);
  EXPECT_EQ(faulty(Bug::redrawn_moves, {}), 1);
}

// The correct solver, and each bug that walkers cannot see, is caught with a chance of 1e-3 a run.
TEST(Power, OfSplittingAndMeshCoversWhatWalkersMiss) {
  const auto rows = power(power_grid(), {.budgets = {{SimMethod::walkers, 100'000},
                                                     {SimMethod::splitting, 1'000'000'000'000},
                                                     {SimMethod::mesh, 1'000'000'000'000}},
                                         .replicates = 1});
  // Five bugs need a reward or the horizon ever.
  ASSERT_EQ(rows.size(), kBugs.size() - 8 + 1);
  std::set<std::optional<Bug>> missed_by_walkers;
  for (const BugPower& row : rows) {
    EXPECT_EQ(row.shows, row.bug.has_value());
    EXPECT_EQ(row.detections[1].caught, row.bug ? 1U : 0U);
    EXPECT_EQ(row.detections[2].caught, row.bug ? 1U : 0U);
    if (row.detections[0].caught == 0) missed_by_walkers.insert(row.bug);
  }
  EXPECT_EQ(missed_by_walkers,
            (std::set<std::optional<Bug>>{std::nullopt, Bug::short_table, Bug::single_precision,
                                          Bug::tiny_cut, Bug::rare_case_doubled, Bug::rare_case_off,
                                          Bug::slight_bias}));
}

// Right at the threshold about half are caught, so all 40 agree less than once in 1e6.
TEST(Power, CountsIndependentReplicates) {
  const Problem problem{.board = Board(3), .steps = 1};
  const auto rows = power(grid_of(problem), {.budgets = {{SimMethod::population, 325'000'000'000}},
                                             .bugs = {Bug::slight_bias},
                                             .replicates = 40});
  const Detection& detection = rows[0].detections[0];
  EXPECT_GT(detection.caught, 0U);
  EXPECT_LT(detection.caught, 40U);
  EXPECT_EQ(detection.smallest->problem, Case(problem));
}

}  // namespace
}  // namespace knightwalk::test
