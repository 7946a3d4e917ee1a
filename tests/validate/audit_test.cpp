#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <map>
#include <numeric>
#include <set>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

std::vector<AuditTest> failed_tests(const AuditVerdict& verdict) {
  std::vector<AuditTest> failed;
  for (const TestResult& result : verdict.tests) {
    if (result.outcome == Outcome::fail) failed.push_back(result.test);
  }
  return failed;
}

/// Draws a run's result at once, from the distribution that its walks would give.
class Shortcut {
 public:
  enum class Kind { count, rounded, skewed, lumpy };

  explicit Shortcut(Kind kind, double bias = 0) : kind_(kind), bias_(bias) {}

  RunReply operator()(const Problem& problem, std::uint64_t walks, std::uint32_t seed) {
    if (!last_ || *last_ != problem) p_ = solve(last_.emplace(problem)).to_double() * (1 + bias_);
    Stream random({.seed = seed});
    const auto trials = static_cast<double>(walks);
    // The mean of exponential weights, of which lumpy walks have one for every 10,000.
    const double weights = kind_ == Kind::lumpy ? trials / 10'000 : trials;
    if (kind_ == Kind::skewed || kind_ == Kind::lumpy)
      return {boost::random::gamma_distribution<>(weights, p_ / weights)(random)};
    const Tally tally{walks,
                      static_cast<std::uint64_t>(boost::random::binomial_distribution<std::int64_t>(
                          static_cast<std::int64_t>(walks), p_)(random))};
    const Interval ends = confidence_interval(tally, 0.95, IntervalMethod::wilson);
    if (kind_ == Kind::count) return {tally.estimate(), tally.survivors, Band{ends.low, ends.high}};
    return {std::round(1000 * tally.estimate()) / 1000};
  }

 private:
  Kind kind_;
  double bias_;
  std::optional<Problem> last_;
  double p_ = 0;
};

Cases two_cases() { return Grid{.starts = {{0, 0}}, .steps = {2, 10}}; }

struct RunShape {
  Shortcut::Kind kind;
  std::uint64_t walks;
  std::uint64_t replicates;
};

// If a test failed with just its quarter of alpha, it would pass these bounds but once in 1e5.
TEST(Audit, FailsACorrectSimulatorNoMoreOftenThanAlpha) {
  using Kind = Shortcut::Kind;
  for (const RunShape setting : {RunShape{Kind::count, 10'000, 40},
                                 {Kind::count, 30, 40},
                                 {Kind::count, 1000, 3},
                                 {Kind::rounded, 100'000, 20},
                                 {Kind::lumpy, 50'000, 20}}) {
    constexpr double kAlpha = 0.4;
    std::map<AuditTest, int> failures;
    int at_usual_alpha = 0;
    for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
      const AuditVerdict verdict = audit(two_cases(), Shortcut(setting.kind),
                                         {.walks = setting.walks,
                                          .replicates = setting.replicates,
                                          .alpha = kAlpha,
                                          .seed = seed});
      for (const AuditTest test : failed_tests(verdict)) ++failures[test];
      at_usual_alpha +=
          std::any_of(verdict.tests.begin(), verdict.tests.end(),
                      [](const TestResult& result) { return result.p_value <= 1e-3 / 4; })
              ? 1
              : 0;
    }
    for (const auto& test : failures)
      EXPECT_LE(test.second, 143) << name_in(kAuditTests, test.first) << " at " << setting.walks;
    // Rounding is allowed for in full, which makes the test more cautious.
    EXPECT_GT(failures[AuditTest::bias], setting.kind == Kind::rounded ? 0 : 10)
        << "the test of bias cannot fail at " << setting.walks;
    EXPECT_LE(at_usual_alpha, 7) << setting.walks;
  }
}

// At a power of nine in ten, fewer than 160 of 200 are caught with a chance of 1e-5.
TEST(Audit, CatchesTheBiasThatItSaysItWould) {
  const Grid grid = grid_of(Problem{.steps = 10});
  for (const Shortcut::Kind kind : {Shortcut::Kind::count, Shortcut::Kind::skewed}) {
    for (const double sign : {-1, 1}) {
      int caught = 0;
      int caught_at_a_third = 0;
      for (std::uint64_t seed = 1; seed <= 200; ++seed) {
        const double claim =
            audit(grid, Shortcut(kind), {.walks = 2000, .replicates = 30, .seed = seed})
                .detectable.to_double();
        const AuditOptions options{.walks = 2000, .replicates = 30, .seed = 1000 + seed};
        caught += audit(grid, Shortcut(kind, sign * claim), options).tests.front().outcome ==
                          Outcome::fail
                      ? 1
                      : 0;
        caught_at_a_third +=
            audit(grid, Shortcut(kind, sign * claim / 3), options).outcome == Outcome::fail ? 1 : 0;
      }
      EXPECT_GE(caught, 160);
      EXPECT_LE(caught_at_a_third, 100);
    }
  }
}

TEST(Audit, IsInconclusiveWhereItCouldNotHaveFailed) {
  const Shortcut right(Shortcut::Kind::count);
  EXPECT_EQ(audit(right, {.walks = 10, .replicates = 5}).outcome, Outcome::inconclusive);
  EXPECT_EQ(audit(grid_of(Problem{.steps = 100}), right).outcome, Outcome::inconclusive);
  EXPECT_EQ(audit(grid_of(Problem{.steps = 0}), right).outcome, Outcome::inconclusive);
  EXPECT_EQ(audit(grid_of({}), right, {.walks = 1'000'000, .replicates = 3}).outcome,
            Outcome::inconclusive);
  EXPECT_EQ(audit(grid_of({}), right, {.walks = 1'000'000}).outcome, Outcome::pass);
}

struct Planted {
  SimulatorBug bug;
  AuditTest test;
  /// Whether no other test fails.
  bool is_alone = true;
};

class PlantedSimulator : public testing::TestWithParam<Planted> {};

TEST_P(PlantedSimulator, FailsByTheRightTestAndIsNamed) {
  const Planted planted_bug = GetParam();
  const AuditVerdict verdict = audit(planted(planted_bug.bug));
  EXPECT_THAT(failed_tests(verdict), Contains(planted_bug.test)) << verdict;
  EXPECT_TRUE(!planted_bug.is_alone || failed_tests(verdict).size() == 1) << verdict;
  // The low bits of such a generator have a short period.
  const SimulatorBug named =
      planted_bug.bug == SimulatorBug::low_bits ? SimulatorBug::short_period : planted_bug.bug;
  EXPECT_THAT(verdict.likely_bugs, ElementsAre(name_in(kSimulatorBugs, named))) << verdict;
}

INSTANTIATE_TEST_SUITE_P(
    Each, PlantedSimulator,
    testing::Values(Planted{SimulatorBug::shared_seed, AuditTest::spread},
                    Planted{SimulatorBug::overlapping_seeds, AuditTest::independence},
                    Planted{SimulatorBug::ignored_seed, AuditTest::independence, false},
                    Planted{SimulatorBug::lost_updates, AuditTest::bias},
                    Planted{SimulatorBug::modulo_bias, AuditTest::bias},
                    Planted{SimulatorBug::rounded_draw, AuditTest::bias},
                    Planted{SimulatorBug::low_bits, AuditTest::bias, false},
                    Planted{SimulatorBug::short_period, AuditTest::spread, false},
                    Planted{SimulatorBug::missing_step, AuditTest::bias},
                    Planted{SimulatorBug::late_edge, AuditTest::bias},
                    Planted{SimulatorBug::missing_move, AuditTest::bias},
                    Planted{SimulatorBug::edge_off_by_one, AuditTest::bias},
                    Planted{SimulatorBug::narrow_intervals, AuditTest::coverage}));

// Each has a false-alarm rate of 1e-3.
TEST(Audit, PassesEveryBuiltInMethod) {
  for (const Estimator& estimator : estimators()) {
    const AuditVerdict verdict = audit(Simulator(estimator), {.replicates = 30});
    EXPECT_TRUE(verdict.passed()) << estimator.name << '\n' << verdict;
    EXPECT_EQ(verdict.tests.size(), estimator.counts_survivors() ? 4U : 3U);
  }
}

TEST(Audit, AllowsForALossThatNoWeightedWalkHasSeen) {
  const Chain disks = read_chain_file(KNIGHTWALK_SOURCE_FOLDER "/examples/disks.tra");
  const Grid grid =
      grid_of({disks.with_ends(disks.labels().at("data_lost"), {}), Start::state(0), 10});
  for (const char* name : {"importance", "rosenbluth", "fleming-viot", "stratified"}) {
    const Simulator right(estimator_of(value_named(sim_methods(), name, "method")));
    const AuditVerdict verdict = audit(grid, right, {.budget = kQuickAuditWalks});
    EXPECT_NE(verdict.outcome, Outcome::fail) << name << '\n' << verdict;
  }
}

// The 400 audits have a false-alarm rate of 4e-4 in all.
TEST(Audit, FailsNoWeightedMethodOnLopsidedProblems) {
  for_all([] {
    Problem problem = any_problem(5, 12);
    std::vector<Move> moves(problem.moves.list().begin(), problem.moves.list().end());
    moves.front().weight = static_cast<int>(any_magnitude(1, 1e5));
    problem.moves = Moves(moves);
    for (const char* name : {"importance", "rosenbluth", "fleming-viot", "stratified"}) {
      const Simulator right(estimator_of(value_named(sim_methods(), name, "method")), 0.95, {1});
      if (audit(grid_of(problem), right, {.walks = 100, .replicates = 40, .alpha = 1e-6}).outcome ==
          Outcome::fail)
        return false;
    }
    return true;
  });
}

TEST(Audit, NeitherFailsNorPassesADeficitThatUnseenWalksCouldMakeUp) {
  const Shortcut too_low(Shortcut::Kind::skewed, -0.5);
  const AuditVerdict rare = audit(grid_of(Problem{.steps = 100}), too_low);
  EXPECT_EQ(rare.outcome, Outcome::inconclusive);
  EXPECT_THAT(verdict_text(rare), HasSubstr("That is a bias, unless"));
  EXPECT_THAT(failed_tests(audit(grid_of(Problem{.steps = 10}), too_low)),
              ElementsAre(AuditTest::bias));
}

TEST(Audit, JudgesAProbabilityThatNoDoubleHolds) {
  const Grid rare = grid_of(Problem{.board = Board(3), .steps = 600});
  const Simulator right(estimator_of(SimMethod::splitting));
  const AuditOptions options{.walks = 1'000'000'000, .replicates = 20};
  EXPECT_TRUE(audit(rare, right, options).passed());
  const auto too_high = [](const Problem& problem, std::uint64_t walks, std::uint32_t seed) {
    return estimate(problem, {.method = SimMethod::splitting, .walks = walks, .seed = seed}).value *
           1.01;
  };
  EXPECT_THAT(failed_tests(audit(rare, too_high, options)), ElementsAre(AuditTest::bias));
}

TEST(Audit, TakesAFunctionOfSixNumbers) {
  const auto mine = [](int n, int k, int row, int col, std::uint64_t walks, std::uint32_t seed) {
    return simulate(n, k, row, col, {.walks = walks, .seed = seed}).survivors;
  };
  const AuditVerdict verdict = audit(mine);
  EXPECT_TRUE(verdict.passed()) << verdict;
}

TEST(Audit, SeesSeedsThatRepeatOrAreCut) {
  const auto with_seed = [](auto change, Shortcut::Kind kind) {
    return failed_tests(
        audit([=, right = Shortcut(kind)](const Problem& problem, std::uint64_t walks,
                                          std::uint32_t seed) mutable {
          RunReply reply = right(problem, walks, change(seed) + 1000 * problem.steps);
          reply.interval.reset();
          return reply;
        }));
  };
  using Kind = Shortcut::Kind;
  EXPECT_THAT(with_seed([](std::uint32_t seed) { return seed | 1U; }, Kind::count),
              Contains(AuditTest::independence));
  EXPECT_THAT(with_seed([](std::uint32_t seed) { return seed % 16; }, Kind::count),
              AllOf(Contains(AuditTest::independence), Not(Contains(AuditTest::bias))));
  EXPECT_THAT(with_seed([](std::uint32_t seed) { return seed % 16; }, Kind::skewed),
              ElementsAre(AuditTest::independence));
  EXPECT_THAT(with_seed([](std::uint32_t /*seed*/) { return 7U; }, Kind::skewed),
              ElementsAre(AuditTest::independence));
}

TEST(Audit, SeesASharedSeedBehindWalksThatAreRoundedDown) {
  const AuditVerdict verdict =
      audit([right = Shortcut(Shortcut::Kind::count)](const Problem& problem, std::uint64_t walks,
                                                      std::uint32_t seed) mutable {
        return right(problem, walks / 12, seed).estimate;
      });
  EXPECT_THAT(failed_tests(verdict), ElementsAre(AuditTest::spread));
  EXPECT_THAT(verdict_text(verdict), HasSubstr("12 threads share one stream"));
}

TEST(Audit, AsksForConsecutiveSeedsOf31BitsWithinItsBudget) {
  for_all([] {
    std::vector<RunRequest> asked;
    const auto record = [&](const Problem& problem, std::uint64_t walks, std::uint32_t seed) {
      return asked.push_back({problem, walks, seed}), 0;
    };
    const std::uint64_t budget = any_between(0, 1) == 0 ? kAuditWalks : kQuickAuditWalks;
    const Grid grid{.boards = {Board(4)}, .steps = Steps::range(1, any_between(1, 6))};
    const AuditVerdict verdict =
        audit(grid, record,
              {.budget = budget, .seed = static_cast<std::uint64_t>(any_between(0, 1'000'000))});
    for (std::size_t i = 1; i < asked.size(); ++i) {
      if (asked[i].seed - 1 >= 1U << 31U ||
          (asked[i].problem == asked[i - 1].problem && asked[i].seed != asked[i - 1].seed + 1))
        return false;
    }
    return asked.size() * asked.front().walks <= budget && verdict.outcome == Outcome::fail;
  });
}

TEST(Audit, OfATableDoesNotDependOnTheOrderOfItsRows) {
  const Shell shell;
  for_all([&] {
    std::vector<std::string> rows;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
      const std::int64_t steps = any_between(1, 2);
      rows.push_back(
          std::to_string(steps) + ',' + std::to_string(seed) + ',' +
          std::to_string(simulate(8, steps, 0, 0, {.walks = 1000, .seed = seed}).survivors +
                         any_between(0, 40)) +
          '\n');
    }
    const auto text_of = [&] {
      shell.write("runs.csv",
                  std::accumulate(rows.begin(), rows.end(), std::string("k,seed,survivors\n")));
      return verdict_text(
          audit(read_run_table(shell.folder() / "runs.csv", {{.board = Board(8)}, Start(), 1000})));
    };
    const std::string first = text_of();
    std::rotate(rows.begin(), rows.begin() + any_between(1, 11), rows.end());
    return text_of() == first && first.find("bias") != std::string::npos;
  });
}

// Each interval has a false-alarm rate of 2e-6, and the audit one of 1e-3.
TEST(Engines, EachWalkAndGiveTheirOwnCounts) {
  std::set<std::uint64_t> counts;
  const Problem problem{.steps = 1};
  for (const std::string_view name : engine_names()) {
    const Estimate found = estimate(
        problem, {.walks = 20'000, .confidence = 1 - 2e-6, .estimator = engine_estimator(name)});
    EXPECT_TRUE(found.low < 0.25 && found.high > 0.25) << name;
    counts.insert(found.tally.survivors);
  }
  EXPECT_GT(counts.size(), engine_names().size() / 2);
  EXPECT_TRUE(audit(engine_simulator("mt19937"), {.budget = kQuickAuditWalks}).passed());
}

TEST(Converge, MeasuresASimulatorBesideOurs) {
  ConvergeOptions options{.budgets = {{SimMethod::population, 1000}},
                          .simulator = planted(SimulatorBug::shared_seed),
                          .simulator_walks = {400, 1600}};
  const Problem problem{.steps = 2};
  const std::vector<Convergence> found = converge(problem, options);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].method_name, "simulator");
  // Four threads that share a stream double the error, which is measured to 5%.
  EXPECT_NEAR(found[0].budgets[1].relative_rmse.value / found[0].budgets[1].theory.to_double(), 2,
              0.45);
  EXPECT_LT(found[0].budgets[1].coverage.value, 0.85);
  options.simulator = Shortcut(Shortcut::Kind::skewed);
  EXPECT_FALSE(converge(problem, options)[0].budgets[0].has_intervals);
}

TEST(SamplingNoise, IsToldFromAMemoAndFromEveryPlantedBug) {
  const auto varying = [seed = std::make_shared<std::uint64_t>()](const Problem& problem) {
    return simulate(problem, {.walks = 10'000, .seed = ++*seed}).estimate();
  };
  const auto fixed = [](const Problem& problem) {
    return simulate(problem, {.walks = 10'000}).estimate();
  };
  const Grid grid{.boards = {Board(6)}, .steps = {1, 2, 3}};
  for (const Solver& solver : {Solver(varying), Solver(fixed)}) {
    EXPECT_THAT(verdict_text(check(grid, solver)),
                AllOf(HasSubstr("knightwalk audit"), Not(HasSubstr("memo"))));
    EXPECT_THAT(verdict_text(validate(grid, solver)),
                AllOf(HasSubstr("knightwalk audit"), Not(HasSubstr("memo"))));
  }
  // The truth is 0.017396, so a count of 174 in 10,000 could as well be that, rounded.
  const auto counted = [](const Problem& /*problem*/) { return 0.0181; };
  EXPECT_TRUE(validate(grid_of({}), counted).first_failure->looks_random);
  EXPECT_TRUE(check(grid_of({}), varying).first_failure->looks_random);
  for (const auto& bug : kBugs) {
    if (!can_plant(bug.value, Model())) continue;
    EXPECT_FALSE(check(quick_cases(), planted(bug.value)).first_failure->looks_random) << bug.name;
  }
  const auto rounded = [](const Problem& problem) {
    return std::round(1e3 * solve(problem).to_double()) / 1e3;
  };
  EXPECT_FALSE(check(grid, rounded).first_failure->looks_random);
  EXPECT_FALSE(validate(grid, rounded).first_failure->looks_random);
}

}  // namespace
}  // namespace knightwalk::test
