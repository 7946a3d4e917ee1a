#include <boost/math/distributions/binomial.hpp>
#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/stats/coverage.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

std::vector<MethodBudget> budgets_of(const SimMethod& method, std::string_view walks) {
  std::vector<MethodBudget> budgets;
  for (const std::uint64_t count : parse_budgets(walks, "walks"))
    budgets.push_back({method, count});
  return budgets;
}

bool holds(const Slope& slope, double value) { return slope.low <= value && value <= slope.high; }

// Each interval is one of 99.9%, so a false alarm has a chance of 0.003.
TEST(Converge, FindsTheSlopeOfTheory) {
  for (const auto& budgets : {budgets_of(SimMethod::walkers, "1e3,2e3,5e5,1e6"),
                              budgets_of(SimMethod::population, "1e3..1e15"),
                              budgets_of(SimMethod::splitting, "1e6,1e12,1e18")}) {
    const Slope slope = converge(Problem(), {.budgets = budgets}).front().slope.value();
    EXPECT_TRUE(holds(slope, -0.5)) << slope.value;
    EXPECT_LT(slope.high - slope.low, 0.06);
  }
}

// Four misses in 400 have a chance of 8e-4. The errors are held to 0.8 to 1.25 times the spread,
// which is over five standard deviations of that ratio.
TEST(Converge, KnowsItsOwnErrors) {
  constexpr int kSeeds = 400;
  int misses = 0;
  std::array<double, 2> squared_gaps{};
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Convergence found =
        converge(Problem{.steps = 1}, {.budgets = budgets_of(SimMethod::population, "1e4,1e6"),
                                       .replicates = 100,
                                       .interval = IntervalMethod::wilson,
                                       .seed = seed})
            .front();
    misses += holds(*found.slope, -0.5) ? 0 : 1;
    const BudgetResult& budget = found.budgets.back();
    squared_gaps[0] +=
        std::pow(budget.relative_bias.value / *budget.relative_bias.standard_error, 2);
    squared_gaps[1] += std::pow((budget.relative_rmse.value - budget.theory.to_double()) /
                                    *budget.relative_rmse.standard_error,
                                2);
  }
  EXPECT_LT(misses, 4);
  for (const double sum : squared_gaps)
    EXPECT_THAT(std::sqrt(sum / kSeeds), AllOf(testing::Gt(0.8), testing::Lt(1.25)));
}

// Four standard errors: a false alarm has a chance of 6e-5.
TEST(Converge, ShowsThatWaldFailsWhereClopperPearsonHolds) {
  const Convergence found =
      converge(Problem{.steps = 20}, {.budgets = {{SimMethod::walkers, 1'000}},
                                      .replicates = 2'000,
                                      .interval = IntervalMethod::wald})
          .front();
  const BudgetResult& budget = found.budgets.front();
  EXPECT_GT(budget.exact_coverages.front(), 0.95);
  EXPECT_LT(budget.exact_coverages.back(), 0.64);
  EXPECT_NEAR(budget.coverage.value, budget.exact_coverages.back(),
              4 * *budget.coverage.standard_error);
  EXPECT_THAT(found.why_no_slope, HasSubstr("too few walks survive"));
}

TEST(Converge, FitsNoSlopeAndClaimsNoErrorWhereNothingIsSeen) {
  for (const Problem& problem :
       {Problem{.steps = 5'000}, Problem{.board = Board(1)}, Problem{.steps = 0}}) {
    const Convergence found = converge(problem, {.replicates = 3}).front();
    EXPECT_FALSE(found.slope);
    EXPECT_NE(found.why_no_slope, "");
    EXPECT_FALSE(found.budgets.back().relative_rmse.standard_error);
  }
}

TEST(Converge, GivesABudgetTheSameResultAloneAndOnAnyThreads) {
  const auto rmse = [](std::string_view walks, int threads) {
    return converge(Problem(),
                    {.budgets = budgets_of(SimMethod::walkers, walks), .machine = {threads}})
        .front()
        .budgets.back()
        .relative_rmse.value;
  };
  EXPECT_EQ(rmse("1e3..1e5", 3), rmse("1e5", 1));
}

TEST(Converge, NamesTheWalksThatReachAPrecision) {
  const Convergence found = converge(Problem(), {.replicates = 2, .precision = 0.001}).front();
  const Estimate at_that = estimate(
      Problem(),
      {.method = SimMethod::population, .walks = std::llround(found.walks_needed->to_double())});
  EXPECT_NEAR(at_that.relative_half_width(), 0.001, 1e-5);
}

TEST(ExactCoverage, IsTheSumOverEveryOutcome) {
  for_all([] {
    const auto walks = static_cast<std::uint64_t>(any_between(1, 120));
    const double rare = any_magnitude(1e-4, 0.5);
    const double p = any_between(0, 1) == 0 ? rare : 1 - rare;
    const IntervalMethod method = kIntervalMethods[any_between(0, 4)].value;
    double sum = 0;
    for (std::uint64_t survivors = 0; survivors <= walks; ++survivors) {
      if (!confidence_interval({walks, survivors}, 0.9, method).contains(p)) continue;
      sum += boost::math::pdf(boost::math::binomial(static_cast<double>(walks), p), survivors);
    }
    return std::abs(exact_coverage(walks, p, 0.9, method) - sum) < 1e-9;
  });
}

}  // namespace
}  // namespace knightwalk::test
