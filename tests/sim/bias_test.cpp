// Each comparison has a false-alarm rate of at most 1e-6, shared among its cases by Bonferroni.
// There are under 400 of them, so correct code fails this file on fewer than 1 seed in 2,500.
#include <gtest/gtest.h>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "support/property.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {
namespace {

/// Whether walks on `walked` fit the exact values of `solved`.
bool fits(const Batch& walked, const Batch& solved, const SimOptions& options) {
  const auto tallies = simulate(walked, options);
  const auto truths = solve(solved);
  const auto cases = static_cast<double>(solved.starts.size() * solved.steps.size());
  for (std::size_t start = 0; start < truths.size(); ++start) {
    for (std::size_t step = 0; step < solved.steps.size(); ++step) {
      const Probability truth = truths[start].values[step];
      if (binomial_p_value(tallies[start].values[step], truth, truth) < 1e-6 / cases) return false;
    }
  }
  return true;
}

class Bias : public testing::TestWithParam<SimOptions> {};

TEST_P(Bias, IsAbsentInEveryScene) {
  for (const Scene& scene : scenes()) {
    EXPECT_TRUE(fits(scene.batch, scene.batch, GetParam())) << scene.name;
  }
}

TEST_P(Bias, IsAbsentInRandomProblems) {
  SimOptions options = GetParam();
  options.walks /= 10;
  for_all([&] {
    const Batch batch = batch_of(any_problem(12, 8));
    return fits(batch, batch, options);
  });
}

TEST_P(Bias, ShowsIfTheSimulatorHasAWrongMoveEdgeOrHole) {
  const Batch right{{Board(5, 9, {{1, 4}}), parse_moves("1:2*3 -1:0*2 0:-1*4 2:-1")},
                    {{2, 5}, Start::uniform()},
                    Steps::range(1, 4)};
  ASSERT_TRUE(fits(right, right, GetParam()));
  for (const char* moves :
       {"1:2*3 -1:0*2 0:-1*4", "1:2*4 -1:0*2 0:-1*4 2:-1", "2:1*3 0:-1*2 -1:0*4 -1:2"}) {
    Batch wrong = right;
    wrong.model = {right.model.geometry()->board, parse_moves(moves)};
    EXPECT_FALSE(fits(wrong, right, GetParam())) << moves;
  }
  for (const Board& board : {Board(6, 9, {{1, 4}}), Board(5, 8, {{1, 4}}), Board(5, 9)}) {
    Batch wrong = right;
    wrong.model = {board, right.model.geometry()->moves};
    EXPECT_FALSE(fits(wrong, right, GetParam())) << to_string(board);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Methods, Bias,
    testing::Values(SimOptions{.method = SimMethod::reference, .walks = 50'000},
                    SimOptions{.method = SimMethod::walkers, .walks = 2'000'003},
                    SimOptions{.method = SimMethod::population, .walks = 1'000'000'000'000'000}),
    [](const auto& tried) { return estimator_of(tried.param.method).name; });

// A right mean can hide walkers that share their luck, which would make every interval too narrow.
// The sum is nearly chi-square with 1,000 degrees of freedom, and these are its 1e-6 quantiles.
TEST(Walkers, VaryAsIndependentWalksDo) {
  const Problem problem{.board = Board(12), .start = {5, 6}, .steps = 12};
  const double p = solve(problem).to_double();
  double sum = 0;
  for (std::uint64_t replicate = 0; replicate < 1000; ++replicate) {
    const Tally tally =
        simulate(problem, {.method = SimMethod::walkers, .walks = 70'000, .replicate = replicate});
    sum += (tally.estimate() - p) * (tally.estimate() - p) / (p * (1 - p) / 70'000);
  }
  EXPECT_GT(sum, 801);
  EXPECT_LT(sum, 1228);
}

// The knight's kernel tells the edge by the bits of the side, so each pattern of them is tried.
// With 140 counts at 1e-8 each, a false alarm has a chance of 1.4e-6.
TEST(Walkers, FindTheEdgeOfEverySide) {
  for (int side = 1; side <= 70; ++side) {
    for (const Board& board : {Board(side, 67), Board(64, side)}) {
      const Problem problem{board, {}, Start::uniform(), 9};
      const Probability truth = solve(problem);
      const Tally tally = simulate(problem, {.method = SimMethod::walkers, .walks = 2'000'000});
      EXPECT_GT(binomial_p_value(tally, truth, truth), 1e-8) << to_string(board);
    }
  }
}

}  // namespace
}  // namespace knightwalk::test
