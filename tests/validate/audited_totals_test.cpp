// Audits for the horizon ever and for totals. Each that is expected to pass has a false-alarm rate
// of 1e-3.
#include <cmath>
#include <map>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

Grid from_first_state(const Chain& chain, Quantity quantity) {
  return grid_of({chain, Model(chain).start_at(0), {Horizon::ever(), std::move(quantity)}});
}

std::vector<std::string> tests_with(Outcome outcome, const AuditVerdict& verdict) {
  std::vector<std::string> names;
  for (const TestResult& result : verdict.tests) {
    if (result.outcome == outcome) names.emplace_back(name_in(kAuditTests, result.test));
  }
  return names;
}

/// For each square and throw of Snakes and Ladders, the next square. A throw past 100 is void.
std::vector<int> next_squares() {
  const std::map<int, int> jumps{{1, 38},  {4, 14},  {9, 31},  {21, 42},  {28, 84},
                                 {36, 44}, {51, 67}, {71, 91}, {80, 100}, {16, 6},
                                 {47, 26}, {49, 11}, {56, 53}, {62, 19},  {64, 60},
                                 {87, 24}, {93, 73}, {95, 75}, {98, 78}};
  std::vector<int> next;
  for (int square = 0; square < 100; ++square) {
    for (int to = square + 1; to <= square + 6; ++to)
      next.push_back(to > 100 ? square : jumps.contains(to) ? jumps.at(to) : to);
  }
  return next;
}

TEST(AuditOfTotals, FindsThatSnakesAndLaddersStopsAt100Throws) {
  const std::vector<int> next = next_squares();
  std::vector rows(101, std::vector<double>(101));
  for (std::size_t i = 0; i < next.size(); ++i) ++rows[i / 6][next[i]];
  const Grid game = from_first_state(Chain::from_matrix({}, rows, Entries::counts), Reward::time());
  const auto stopping_at = [table = next.data()](int cap) {
    return [=](const Case& /*problem*/, std::uint64_t games, std::uint32_t seed) {
      std::uint64_t state = Stream({.seed = seed})();
      double throws = 0;
      for (std::uint64_t played = 0; played < games; ++played) {
        for (int square = 0, count = 0; square < 100 && count < cap; ++count, ++throws) {
          state = state * 6'364'136'223'846'793'005U + 1'442'695'040'888'963'407U;
          square = table[6 * square + ((state >> 32U) * 6 >> 32U)];
        }
      }
      return throws / static_cast<double>(games);
    };
  };
  const AuditOptions options{.walks = 3000, .replicates = 96};
  const AuditVerdict right = audit(game, stopping_at(1'000'000), options);
  EXPECT_THAT(tests_with(Outcome::pass, right),
              testing::ElementsAre("bias", "spread", "independence"))
      << right;
  const AuditVerdict capped = audit(game, stopping_at(100), options);
  ASSERT_EQ(capped.outcome, Outcome::fail);
  EXPECT_NEAR(capped.first_failure->expected.to_double(), 39.2251, 1e-4);
  EXPECT_THAT(capped.diagnosis, testing::ElementsAre(HasSubstr("cut off after about 100 steps")));
}

/// A walk takes a detour with that chance, where it earns `prize`. It also earns 1 at its start.
Grid detour(double chance, double prize) {
  return from_first_state(Chain::from_matrix({}, {{0, chance, 1 - chance}, {0, 0, 1}, {0, 0, 1}}),
                          Reward("prize", {1, 0, 0}, {{0, 1, prize}}));
}

/// The number of walks, among that many, that do a thing of that chance.
double hits_among(std::uint64_t walks, double chance, std::uint32_t seed) {
  Stream random({.seed = seed});
  const auto gap = [&] {
    return std::ceil(std::log((static_cast<double>(random() >> 11U) + 1) * 0x1p-53) /
                     std::log1p(-chance));
  };
  double hits = 0;
  double left = static_cast<double>(walks) - gap();
  while (left >= 0) {
    ++hits;
    left -= gap();
  }
  return hits;
}

/// A right simulator of detour(), with the usual interval from its sample's variance.
Simulator detours(double chance, double prize) {
  return [=](const Case& /*problem*/, std::uint64_t walks, std::uint32_t seed) {
    const auto all = static_cast<double>(walks);
    const double share = hits_among(walks, chance, seed) / all;
    const double mean = 1 + prize * share;
    const double reach = 1.96 * std::abs(prize) * std::sqrt(share * (1 - share) / all);
    return RunReply{mean, {}, Band{mean - reach, mean + reach}};
  };
}

std::map<Outcome, int> outcomes_of_1000(const Grid& grid, const Simulator& simulator,
                                        std::uint64_t walks) {
  std::map<Outcome, int> outcomes;
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    ++outcomes[audit(
                   grid, simulator,
                   {.walks = walks, .replicates = 24, .alpha = 0.05, .resolve = 0.9, .seed = seed})
                   .outcome];
  }
  return outcomes;
}

// At a rate of 5%, over 73 failures in 1,000 have a chance of 1e-3.
TEST(AuditOfTotals, KeepsAlphaWhereFewWalksCarryTheMean) {
  std::map outcomes = outcomes_of_1000(detour(1e-3, -1e3), detours(1e-3, -1e3), 10'000);
  EXPECT_LE(outcomes[Outcome::fail], 73);
  EXPECT_GE(outcomes[Outcome::pass], 927);
  // After one step the range is tight, so these are the fewest detours in a run at which spread,
  // and then coverage, are tested.
  Grid one_step = detour(1e-3, 1e3);
  one_step.steps = {1};
  for (const std::uint64_t walks : {1100, 2900}) {
    outcomes = outcomes_of_1000(one_step, detours(1e-3, 1e3), walks);
    EXPECT_LE(outcomes[Outcome::fail], 73) << walks;
  }
}

TEST(AuditOfTotals, IsInconclusiveWhereAnUnseenDetourHoldsTheMean) {
  const Grid rare = detour(1e-9, 1e10);
  std::map outcomes = outcomes_of_1000(rare, detours(1e-9, 1e10), 10'000);
  EXPECT_EQ(outcomes[Outcome::inconclusive], 1000);
  for (const bool dependent : {false, true}) {
    const AuditVerdict verdict = audit(rare, detours(1e-9, 1e10), {.dependent = dependent});
    EXPECT_EQ(verdict.outcome, Outcome::inconclusive);
    EXPECT_THAT(verdict.diagnosis, testing::ElementsAre(HasSubstr("Rare walks"))) << verdict;
  }
}

TEST(AuditOfTotals, CountsWalksForEverBesideAClosedClassButRefusesTheirMeanLength) {
  const Chain forked =
      Chain::from_matrix({}, {{0, 0.1, 0.9}, {0, 1, 0}, {0, 0, 1}}).with_ends({}, {{1}});
  const Simulator right = [](const Case& /*problem*/, std::uint64_t walks, std::uint32_t seed) {
    return static_cast<int>(hits_among(walks, 0.1, seed));
  };
  std::map outcomes = outcomes_of_1000(from_first_state(forked, {}), right, 100);
  EXPECT_LE(outcomes[Outcome::fail], 73);
  EXPECT_GE(outcomes[Outcome::pass], 927);
  EXPECT_THAT(
      refusal([&] { std::ignore = audit(from_first_state(forked, Reward::time()), right); }),
      HasSubstr("is infinite"));
  const Grid discounted = from_first_state(forked, {Reward::time(), 1});
  EXPECT_TRUE(
      audit(discounted, engine_simulator("mt19937"), {.walks = 100, .replicates = 96}).passed());
}

TEST(AuditOfTotals, RefusesWalksThatAreTooLongBeforeAnyRun) {
  const Grid slow = from_first_state(Chain::from_matrix({}, {{1e20, 1}, {0, 1}}, Entries::counts),
                                     Reward::time());
  const Simulator unasked = [](const Case&, std::uint64_t, std::uint32_t) -> double {
    throw std::logic_error("it was asked");
  };
  EXPECT_THAT(refusal([&] { std::ignore = audit(slow, unasked); }),
              HasSubstr("1e+20 steps or events on average"));
}

TEST(AuditOfTotals, TakesAWholeNumberForTheMeanAndTellsASum) {
  const Grid grid = detour(0.5, 76);
  const auto times = [](double factor) {
    return [=](const Case& /*problem*/, std::uint64_t walks, std::uint32_t seed) {
      return std::lround(factor *
                         (1 + 76 * hits_among(walks, 0.5, seed) / static_cast<double>(walks)));
    };
  };
  const AuditOptions options{.walks = 100, .replicates = 96};
  EXPECT_TRUE(audit(grid, times(1), options).passed());
  EXPECT_THAT(audit(grid, times(100), options).likely_bugs, testing::ElementsAre("sum"));
  EXPECT_THAT(audit(grid, times(-1), options).tests.front().finding,
              HasSubstr("no reward is negative"));
}

TEST(AuditOfTotals, FailsEachPlantedSimulatorByTheRightTest) {
  const Chain illness = Chain::from_matrix({}, {{0.3, 0.3, 0.4}, {0.1, 0.2, 0.7}, {0, 0, 1}});
  const Grid grid{
      .models = {illness}, .steps = {1, 2}, .quantity = {Reward("cost", {100, -250, 0}), 0.5}};
  const AuditOptions options{.walks = 400, .replicates = 64};
  using enum SimulatorBug;
  const std::vector<std::pair<SimulatorBug, std::string>> trials{
      {last_step, "bias"},           {next_reward, "bias"},   {late_discount, "bias"},
      {missing_step, "bias"},        {shared_seed, "spread"}, {ignored_seed, "independence"},
      {narrow_intervals, "coverage"}};
  for (const auto& [bug, test] : trials) {
    const AuditVerdict verdict = audit(grid, planted(bug), options);
    EXPECT_THAT(tests_with(Outcome::fail, verdict), testing::Contains(test)) << verdict;
    if (bug != shared_seed) {
      EXPECT_THAT(verdict.likely_bugs, testing::Contains(name_in(kSimulatorBugs, bug))) << verdict;
    }
  }
  EXPECT_TRUE(audit(grid, Simulator(estimator_of(SimMethod::walkers)), options).passed());
  EXPECT_THAT(refusal([&] { std::ignore = audit(grid, planted(late_edge)); }),
              HasSubstr("plain board"));
}

}  // namespace
}  // namespace knightwalk::test
