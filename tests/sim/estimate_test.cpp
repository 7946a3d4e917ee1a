#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

bool holds_the_truth(const Estimate& found, const Problem& problem) {
  const Probability truth = solve(problem);
  return found.low <= truth && truth <= found.high && found.low < found.high;
}

// At this confidence, all the intervals of the file hold but once in 2,000 seeds.
constexpr double kNearlySure = 1 - 1e-6;

TEST(Estimate, IsSharpHoweverRareTheCase) {
  const Problem drifting{Board(1, 50), parse_moves("0:1*9 0:-1"), {0, 0}, 500};
  for (const Problem& problem : {Problem{.steps = 100}, Problem{.steps = 3'000}, drifting}) {
    const Estimate found = estimate(problem, {.confidence = kNearlySure});
    EXPECT_TRUE(holds_the_truth(found, problem)) << to_string(problem);
    EXPECT_LT(found.relative_half_width(), 1e-7);
  }
}

TEST(Estimate, IsZeroOnlyIfNoWalkCanSurvive) {
  for_all([] {
    const Problem problem = any_problem(6, 60);
    const auto walks = static_cast<std::uint64_t>(any_magnitude(1, 1e18));
    const Estimate found = estimate(problem, {.walks = walks, .confidence = kNearlySure});
    return found.value.is_zero() == solve(problem).is_zero() && holds_the_truth(found, problem);
  });
}

TEST(Estimate, ChoosesTheMethodByTheWork) {
  EXPECT_EQ(estimate(8, 10, 0, 0).method, SimMethod::splitting);
  EXPECT_EQ(estimate(8, 10, 0, 0, {.walks = 1'000'000'000}).method, SimMethod::population);
  EXPECT_EQ(estimate(8, 10, 0, 0, {.interval = IntervalMethod::wilson}).method,
            SimMethod::population);
  EXPECT_EQ(estimate(8, 200, 0, 0, {.walks = 1'000'000'000}).method, SimMethod::splitting);
  EXPECT_EQ(estimate(1000, 2000, 500, 500, {.walks = 1'000}).method, SimMethod::walkers);
}

TEST(Estimate, AnswersManyStartsByOneMesh) {
  Batch batch{Board(25), {}, {100}};
  for (int cell = 0; cell < 625; ++cell) batch.starts.emplace_back(cell / 25, cell % 25);
  for (const std::optional<double> precision : {std::optional<double>(), std::optional(1e-6)}) {
    const auto found = estimate(jobs_of(batch), {.precision = precision});
    EXPECT_TRUE(std::ranges::all_of(found, [](const Curve<Estimate>& curve) {
      return curve.values[0].method == SimMethod::mesh &&
             curve.values[0].relative_half_width() < 1e-6;
    }));
  }
}

TEST(Estimate, TakesLittleMoreThanAPrecisionNeeds) {
  const Estimate found = estimate(8, 10, 0, 0, {.method = SimMethod::walkers, .precision = 0.01});
  EXPECT_LE(found.relative_half_width(), 0.01);
  EXPECT_GT(found.relative_half_width(), 0.009);
  EXPECT_FALSE(found.too_wide);
}

TEST(Estimate, SaysWhenAPrecisionIsOutOfReach) {
  EXPECT_TRUE(
      estimate(8, 100, 0, 0, {.method = SimMethod::population, .precision = 1e-4}).too_wide);
  EXPECT_FALSE(estimate(3, 1, 1, 1, {.precision = 1e-4}).too_wide);
  EXPECT_THAT(refusal([] {
                return estimate(8, 100, 0, 0, {.method = SimMethod::walkers, .precision = 1e-3});
              }),
              HasSubstr("splitting"));
}

TEST(Estimate, AgainstTheClockRepeatsFromItsWalks) {
  const Estimate counted = estimate(8, 10, 0, 0, {.method = SimMethod::walkers, .seconds = 0.1});
  EXPECT_EQ(estimate(8, 10, 0, 0, {.method = counted.method, .walks = counted.tally.walks}).tally,
            counted.tally);
  const Estimate split = estimate(8, 100, 0, 0, {.seconds = 0.1});
  EXPECT_EQ(estimate(8, 100, 0, 0, {.method = split.method, .replicates = split.replicates}).low,
            split.low);
}

TEST(Estimate, NeverCutsACountSoShortThatItSeesNothing) {
  for (const std::optional<double> precision : {std::optional<double>(), std::optional(0.1)}) {
    EXPECT_GT(estimate(25, 300, 0, 0, {.precision = precision, .seconds = 0.01}).value, 0.0);
  }
}

TEST(Estimate, TakesMoreWalksWhereSplittingWouldTakeHours) {
  const Estimate found = estimate(10'000, 3'000, 0, 0, {.precision = 0.3});
  EXPECT_EQ(found.method, SimMethod::walkers);
  EXPECT_LE(found.relative_half_width(), 0.3);
  EXPECT_EQ(estimate(10'000, 3'000, 0, 0, {.walks = 1'000'000}).method, SimMethod::walkers);
}

// One pair of replicates in 25 ties here. Even one miss has a chance of only 3e-4.
TEST(Estimate, IsNotSureOfReplicatesThatTie) {
  const Problem coin{Board(1), parse_moves("0:0 1:0"), {0, 0}, 1};
  EstimateOptions options{.walks = 200, .replicates = 2, .confidence = kNearlySure};
  for (options.seed = 1; options.seed <= 300; ++options.seed) {
    EXPECT_TRUE(holds_the_truth(estimate(coin, options), coin)) << options.seed;
  }
}

TEST(Estimate, RefusesAPopulationTooSmallToTrust) {
  EXPECT_THAT(refusal([] {
                return estimate(8, 100, 0, 0, {.method = SimMethod::splitting, .walks = 1000});
              }),
              HasSubstr("at least 80,000"));
}

}  // namespace
}  // namespace knightwalk::test
