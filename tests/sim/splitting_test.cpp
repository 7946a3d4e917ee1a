#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/exact/variance.hpp"
#include "knightwalk/knightwalk.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "support/property.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {

namespace {

std::vector<Curve<Replicates>> runs_by(const SimMethod& method, std::span<const SimJob> jobs,
                                       const SimOptions& options) {
  WorkRequest work{&estimator_of(method), {}, options.seed, options.machine};
  for (const SimJob& job : jobs)
    work.items.emplace_back(WorkRequest::Item{job}).job.walks = walks_of(job, options);
  std::vector<Curve<Replicates>> curves;
  for (auto& found : run_work(work, local_executor(), {}))
    curves.push_back({jobs[curves.size()].steps, as_replicates(found.value().values)});
  return curves;
}

/// Splitting, or mesh, which runs it backwards.
class Refilled : public testing::TestWithParam<SimMethod> {
 protected:
  static std::vector<Curve<Replicates>> curves_of(std::span<const SimJob> jobs,
                                                  const SimOptions& options = {}) {
    return runs_by(GetParam(), jobs, options);
  }

  static Replicates runs_of(const Problem& problem, std::uint64_t population,
                            std::uint64_t replicates) {
    const std::vector<SimJob> job{
        {{problem.board, problem.moves}, problem.start, {problem.steps}, population, replicates}};
    return curves_of(job)[0].values[0];
  }

  static std::uint64_t fingerprint_of_scenes(Machine machine) {
    Fingerprint hash;
    for (const Scene& scene : scenes()) {
      std::vector<SimJob> jobs = jobs_of(scene.batch);
      for (SimJob& job : jobs) job.replicates = 2;
      for (const auto& curve : curves_of(jobs, {.seed = 7, .machine = machine})) {
        for (const Replicates& runs : curve.values)
          hash.add(std::bit_cast<std::uint64_t>(runs.mean().mantissa()))
              .add(runs.mean().exponent());
      }
    }
    return hash.value();
  }
};

INSTANTIATE_TEST_SUITE_P(Methods, Refilled, testing::Values(SimMethod::splitting, SimMethod::mesh),
                         [](const auto& tried) { return estimator_of(tried.param).name; });

TEST_P(Refilled, GivesTheKnownBitsOnAnyMachine) {
  const std::uint64_t known =
      GetParam() == SimMethod::mesh ? 15215736773880003915U : 1606302159611339548U;
  for (const int threads : {1, 2, 7}) EXPECT_EQ(fingerprint_of_scenes({threads}), known) << threads;
  EXPECT_EQ(fingerprint_of_scenes({.simd = InstructionSet::supported().back()}), known);
}

TEST_P(Refilled, GivesTheSameBitsAloneAsInsideAGrid) {
  for_all([] {
    const Problem problem = any_problem(40, 12);
    std::vector<SimJob> jobs{{.start = {1, 2}}};
    const auto add = [&](const Start& start) {
      jobs.push_back({{problem.board, problem.moves}, start, Steps::range(0, 15), 0, 2});
    };
    add(problem.start);
    for (std::int64_t others = any_between(0, 4); others > 0; --others)
      add(problem.board.open_cell(any_between(0, problem.board.open_cells() - 1)));
    return curves_of(jobs)[1].after(problem.steps) == runs_of(problem, 0, 2);
  });
}

// With so few walkers a bias would be at its largest. Five standard errors: a false alarm in 1e6.
TEST_P(Refilled, IsUnbiasedEvenAtATinyPopulation) {
  const Problem problem{Board(4, 5, {{1, 1}}), parse_moves("1:2 -1:0*2 0:-1*4"), {0, 3}, 6};
  const Replicates runs = runs_of(problem, 3, 100'000);
  EXPECT_LT(runs.relative_standard_error(), 0.01);
  EXPECT_NEAR((runs.mean() / solve(problem)).to_double(), 1, 5 * runs.relative_standard_error());
}

// The variance of 200 normal replicates is 1.55 times too large once in 1e6, in each of 100 cases.
TEST_P(Refilled, VariesNoMoreThanItsBounds) {
  for_all([] {
    const Problem problem = any_problem(7, 10);
    const double bound = survival_and_variance(batch_of(problem))[0].values[0].variance_bound;
    const Replicates runs = runs_of(problem, 1'000'000'000, 200);
    if (runs.mean().is_zero()) return solve(problem).is_zero();
    const double variance = 200 * runs.relative_standard_error() * runs.relative_standard_error();
    return variance * 1e9 <= 1.55 * bound + 1e-15 && bound <= splitting_difficulty(problem);
  });
}

TEST_P(Refilled, MeetsItsVarianceBoundWhereOneCellHoldsAll) {
  const Problem problem{Board(1, 2), parse_moves("0:1 0:-1"), {0, 0}, 40};
  EXPECT_EQ(survival_and_variance(batch_of(problem))[0].values[0].variance_bound, 40);
  const double error = runs_of(problem, 1'000'000, 2'000).relative_standard_error();
  EXPECT_NEAR(2'000 * error * error * 1e6, 40, 6.5);  // Five standard errors.
}

TEST_P(Refilled, IsExactInCertainCases) {
  EXPECT_EQ(runs_of({Board(25), {}, {12, 12}, 6}, 999, 3).mean(), 1.0);
  EXPECT_EQ(runs_of({Board(3), {}, {1, 1}, 1}, 999, 3).mean(), 0.0);
}

TEST(Mesh, GivesTheSameBitsWhereThreadsShareOneBoard) {
  const Batch batch{Board(90, 70, {{40, 30}}), {{0, 0}, {45, 35}, Start::uniform()}, {30}};
  const std::vector<SimJob> jobs = jobs_of(batch);
  const auto on = [&](int threads) {
    return runs_by(SimMethod::mesh, jobs, {.machine = {threads}});
  };
  EXPECT_EQ(on(1), on(2));
  EXPECT_EQ(on(1), on(5));
}

TEST(Replicates, HaveTheMeanAndErrorOfValuesBeyondDoubles) {
  Replicates runs;
  for (const double value : {0, 1, 8, 3}) runs.add(Probability::scaled(value, -5000));
  EXPECT_NEAR((runs.mean() / Probability::scaled(3, -5000)).to_double(), 1, 1e-15);
  EXPECT_NEAR(runs.relative_standard_error(), std::sqrt(38.0 / 3 / 4) / 3, 1e-15);
}

}  // namespace
}  // namespace knightwalk::test
