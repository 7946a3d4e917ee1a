#include <boost/random/exponential_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <set>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/sim/single_walk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

Tally twister_walks(const Problem& problem, std::uint64_t walks, Stream& random) {
  boost::random::mt19937 engine(static_cast<std::uint32_t>(random()));
  return count_single_walks(problem, walks, [&](std::int64_t count) {
    return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(engine);
  });
}

Estimator counting() { return {.name = "counting", .run = twister_walks}; }

/// Unbiased for 1e-400, with a relative variance of 1 / walks.
Estimator tiny() {
  return {.name = "tiny",
          .run = [](const Problem& /*problem*/, std::uint64_t walks, Stream& random) {
            double sum = 0;
            for (std::uint64_t i = 0; i < walks; ++i)
              sum += boost::random::exponential_distribution<>()(random);
            return times_power_of_ten(sum / static_cast<double>(walks), -400);
          }};
}

template <class Result>
Estimator returning(Result result) {
  return {.name = "fixed",
          .run = [result](const Problem&, std::uint64_t, Stream&) { return result; }};
}

const Problem kFourSteps{.start = {3, 3}, .steps = 4};

// Right intervals miss fewer than 25 or more than 80 times in 1,000 with a chance below 1e-4.
TEST(OwnEstimator, GetsIntervalsThatCoverFromItsReplicates) {
  const auto misses = [](const Estimator& estimator, Probability truth) {
    int count = 0;
    for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
      const Estimate found = estimate(
          kFourSteps, {.walks = 400, .seed = seed, .machine = {1}, .estimator = estimator});
      count += truth < found.low || truth > found.high ? 1 : 0;
    }
    return count;
  };
  EXPECT_THAT(misses(counting(), solve(kFourSteps)),
              testing::AllOf(testing::Ge(25), testing::Le(80)));
  EXPECT_THAT(misses(tiny(), times_power_of_ten(1, -400)),
              testing::AllOf(testing::Ge(25), testing::Le(80)));
  EXPECT_GT(misses(tiny(), times_power_of_ten(1.1, -400)), 200);
}

TEST(OwnEstimator, IsNamedAndSharesItsWalksAmongItsRuns) {
  const Estimate found =
      estimate(kFourSteps, {.walks = 1000, .replicates = 10, .estimator = counting()});
  EXPECT_EQ(found.method.name(), "counting");
  EXPECT_EQ(found.tally.walks, 1000U);
  EXPECT_EQ(found.replicates, 10U);
  EXPECT_FALSE(found.interval);
}

TEST(OwnEstimator, GetsAnExactIntervalIfItVouchesForIndependentWalks) {
  Estimator binomial = counting();
  binomial.noise = &binomial_noise();
  binomial.budget.block_walks = 300;
  const Estimate found = estimate(kFourSteps, {.walks = 1000, .estimator = binomial});
  EXPECT_EQ(found.tally.walks, 1000U);
  EXPECT_GT(found.tally.survivors, 0U);
  EXPECT_EQ(found.high, confidence_interval(found.tally).high);
}

TEST(OwnEstimator, GivesTheSameBitsOnAnyThreadsAndOnACurve) {
  const Estimate alone =
      estimate(kFourSteps, {.walks = 5000, .machine = {1}, .estimator = counting()});
  const std::vector<SimJob> jobs{{.start = {3, 3}, .steps = {1, 4, 9}}, {}};
  const auto curves = estimate(jobs, {.walks = 5000, .machine = {3}, .estimator = counting()});
  EXPECT_EQ(curves[0].after(4).low, alone.low);
  EXPECT_NE(estimate(kFourSteps, {.walks = 5000, .seed = 2, .estimator = counting()}).low,
            alone.low);
}

TEST(OwnEstimator, ClaimsNoCertaintyWhenItsRunsTie) {
  for (const double value : {0.0, 0.3, 1.0}) {
    const Estimate found = estimate(kFourSteps, {.estimator = returning(value)});
    EXPECT_EQ(found.value, value);
    EXPECT_NEAR(found.high.to_double() - found.low.to_double(), 1 - std::pow(0.025, 1.0 / 16),
                1e-9);
  }
}

TEST(OwnEstimator, ReachesAPrecisionOrSaysThatItDidNot) {
  const Estimate found = estimate(kFourSteps, {.precision = 0.02, .estimator = counting()});
  EXPECT_THAT(found.relative_half_width(), testing::AllOf(testing::Gt(0.002), testing::Le(0.02)));
  EXPECT_FALSE(found.too_wide);
  EXPECT_TRUE(
      estimate(kFourSteps, {.walks = 100, .precision = 0.02, .estimator = counting()}).too_wide);
  EXPECT_TRUE(estimate(kFourSteps, {.precision = 0.02, .estimator = returning(0.0)}).too_wide);
}

// The slope's interval is one of 99.9%, and each error has a relative deviation of 7%.
TEST(OwnEstimator, ConvergesBesideABuiltInOneAtEqualWalks) {
  const auto found =
      converge(kFourSteps, {.replicates = 100,
                            .estimators = {counting(), estimator_of(SimMethod::walkers)},
                            .walks = {160, 3200}});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].method_name, "counting");
  EXPECT_FALSE(found[0].has_theory);
  for (const Convergence& each : found) {
    ASSERT_TRUE(each.slope);
    EXPECT_TRUE(each.slope->low < -0.5 && each.slope->high > -0.5);
    EXPECT_NEAR(each.budgets[1].relative_rmse.value / each.budgets[1].theory.to_double(), 1, 0.3);
  }
}

TEST(OwnEstimator, IsRefusedWithTheReason) {
  const auto reason = [](const Estimator& estimator) {
    return refusal([&] { return estimate(kFourSteps, {.estimator = estimator}); });
  };
  EXPECT_THAT(reason({.name = "empty"}), HasSubstr("incomplete"));
  EXPECT_THAT(reason(returning(-0.5)), HasSubstr("not negative"));
  EXPECT_THAT(reason(returning(std::nan(""))), HasSubstr("returned nan"));
  EXPECT_THAT(reason(returning(Tally{3, 1})), HasSubstr("62,500 walks"));
  Estimator no_count = returning(0.5);
  no_count.noise = &binomial_noise();
  EXPECT_THAT(reason(no_count), HasSubstr("return a Tally"));

  const Shell shell;
  const knightwalk::Run run{grid_of({}), EstimateOptions{.estimator = counting()}};
  EXPECT_THAT(refusal([&] { return RunStore(shell.folder() / "store", run); }),
              HasSubstr("only built-in"));
  EXPECT_FALSE(std::filesystem::exists(shell.folder() / "store"));
}

TEST(OwnEstimator, GetsALatticeOnlyIfItTakesACase) {
  const Problem torus{.board = Board(4).with_rules({.edges = Boundary::wrap}), .steps = 2};
  EXPECT_THAT(refusal([&] { return estimate(torus, {.estimator = counting()}); }),
              HasSubstr("only for a plain rectangle"));
  const Estimator general{.name = "general",
                          .run = [](const Case&, std::uint64_t, Stream&) { return 0.25; }};
  EXPECT_EQ(estimate(torus, {.estimator = general}).value, 0.25);
}

TEST(OwnEstimator, ServesAsAMethodThatOutlivesIt) {
  const SimMethod method =
      Estimator{.name = "walkers", .run = twister_walks, .noise = &binomial_noise()};
  EXPECT_FALSE(is_built_in(estimator_of(method)));
  EXPECT_TRUE(is_built_in(estimator_of(SimMethod(estimators().back()))));
  EXPECT_NE(simulate(kFourSteps, {.method = method, .walks = 10'000}),
            simulate(kFourSteps, {.walks = 10'000}));
  EXPECT_THAT(refusal([] { return SimMethod(Estimator{.name = "auto"}); }),
              HasSubstr("another name"));
}

TEST(OwnEstimator, LetsItsExceptionThrough) {
  const Estimator broken{.name = "broken",
                         .run = [](const Problem&, std::uint64_t, Stream&) -> double {
                           throw std::domain_error("mine");
                         }};
  EXPECT_THROW(std::ignore = estimate(kFourSteps, {.estimator = broken}), std::domain_error);
}

/// Does the work here, in pieces as small as they can be.
class GrainByGrain final : public Dispatcher {
 public:
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override {
    for (const WorkPiece& whole : pieces) {
      for (std::uint64_t at = 0; at < whole.range.end; at += work.grain_of(whole.item), ++calls) {
        const WorkPiece piece{whole.item,
                              {at, std::min(whole.range.end, at + work.grain_of(whole.item))}};
        local_executor().execute(work, {&piece, 1}, take, progress);
      }
    }
  }

  int calls = 0;
};

TEST(Executor, MayCutTheWorkOfEveryEstimatorWithoutChangingABit) {
  std::vector<Estimator> all = estimators();
  all.push_back(counting());
  for (const Estimator& estimator : all) {
    GrainByGrain executor;
    EXPECT_EQ(
        estimate(kFourSteps, {.walks = 70'000, .dispatcher = &executor, .estimator = estimator})
            .low,
        estimate(kFourSteps, {.walks = 70'000, .estimator = estimator}).low)
        << estimator.name;
    EXPECT_GT(executor.calls, 0);
  }
}

TEST(Estimators, HaveTheirOwnNamesAndStreams) {
  std::set<std::string> names;
  std::set<std::uint32_t> streams{0, stream_of(counting())};
  for (const Estimator& estimator : estimators()) {
    EXPECT_TRUE(names.insert(estimator.name).second && streams.insert(stream_of(estimator)).second)
        << estimator.name;
  }
}

}  // namespace
}  // namespace knightwalk::test
