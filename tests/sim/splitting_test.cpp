#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "base/src/fingerprint.hpp"
#include "knightwalk/exact/prospects.hpp"
#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {

using namespace base_detail;

namespace {

Replicates runs_of(const Problem& problem, std::uint64_t population, std::uint64_t replicates) {
  const std::vector<SimJob> job{
      {problem.board, problem.moves, problem.start, {problem.steps}, population, replicates}};
  return simulate_by_splitting(job)[0].values[0];
}

std::uint64_t fingerprint_of_splitting(Machine machine) {
  Fingerprint hash;
  for (const Scene& scene : scenes()) {
    std::vector<SimJob> jobs = jobs_of(scene.batch);
    for (SimJob& job : jobs) job.replicates = 2;
    for (const auto& curve : simulate_by_splitting(jobs, {.seed = 7, .machine = machine})) {
      for (const Replicates& runs : curve.values) {
        hash.add(std::bit_cast<std::uint64_t>(runs.mean().mantissa())).add(runs.mean().exponent());
      }
    }
  }
  return hash.value();
}

TEST(Splitting, GivesTheKnownBitsOnAnyNumberOfThreads) {
  for (const int threads : {1, 2, 7})
    EXPECT_EQ(fingerprint_of_splitting({threads}), 1606302159611339548U) << threads;
}

TEST(Splitting, GivesTheSameBitsAloneAsInsideAGrid) {
  for_all([] {
    const Problem problem = any_problem(12, 20);
    const std::vector<SimJob> jobs{
        {.start = {1, 2}},
        {problem.board, problem.moves, problem.start, Steps::range(0, 25), 0, 3}};
    return simulate_by_splitting(jobs)[1].after(problem.steps) == runs_of(problem, 0, 3);
  });
}

// With so few walkers a bias would be at its largest. Five standard errors: a false alarm in 1e6.
TEST(Splitting, IsUnbiasedEvenAtATinyPopulation) {
  const Problem problem{Board(4, 5, {{1, 1}}), parse_moves("1:2 -1:0*2 0:-1*4"), {0, 3}, 6};
  const Replicates runs = runs_of(problem, 3, 100'000);
  EXPECT_LT(runs.relative_standard_error(), 0.01);
  EXPECT_NEAR((runs.mean() / solve(problem)).to_double(), 1, 5 * runs.relative_standard_error());
}

// The variance of 200 normal replicates is 1.55 times too large once in 1e6, in each of 100 cases.
TEST(Splitting, VariesNoMoreThanItsBounds) {
  for_all([] {
    const Problem problem = any_problem(7, 10);
    const double bound = prospects(batch_of(problem))[0].values[0].unevenness;
    const Replicates runs = runs_of(problem, 1'000'000'000, 200);
    if (runs.mean().is_zero()) return solve(problem).is_zero();
    const double variance = 200 * runs.relative_standard_error() * runs.relative_standard_error();
    return variance * 1e9 <= 1.55 * bound + 1e-15 && bound <= splitting_difficulty(problem);
  });
}

TEST(Splitting, MeetsItsVarianceBoundWhereOneCellHoldsAll) {
  const Problem problem{Board(1, 2), parse_moves("0:1 0:-1"), {0, 0}, 40};
  EXPECT_EQ(prospects(batch_of(problem))[0].values[0].unevenness, 40);
  const double error = runs_of(problem, 1'000'000, 2'000).relative_standard_error();
  EXPECT_NEAR(2'000 * error * error * 1e6, 40, 6.5);  // Five standard errors.
}

TEST(Splitting, IsExactInCertainCases) {
  EXPECT_EQ(runs_of({Board(25), {}, {12, 12}, 6}, 999, 3).mean(), 1.0);
  EXPECT_EQ(runs_of({Board(3), {}, {1, 1}, 1}, 999, 3).mean(), 0.0);
}

TEST(Replicates, HaveTheMeanAndErrorOfValuesBeyondDoubles) {
  Replicates runs;
  for (const double value : {0, 1, 8, 3}) runs.add(Probability::scaled(value, -5000));
  EXPECT_NEAR((runs.mean() / Probability::scaled(3, -5000)).to_double(), 1, 1e-15);
  EXPECT_NEAR(runs.relative_standard_error(), std::sqrt(38.0 / 3 / 4) / 3, 1e-15);
}

}  // namespace
}  // namespace knightwalk::test
