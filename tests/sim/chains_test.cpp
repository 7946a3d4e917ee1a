// Each check says how often correct code would fail it.
#include <cmath>
#include <numeric>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/knightwalk.hpp"
#include "sim/src/random/binomial.hpp"
#include "support/binomial.hpp"
#include "support/chains.hpp"
#include "support/chi_square.hpp"
#include "support/covers.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

struct ChainMethod {
  std::string_view name;
  /// Users' saved results depend on this never changing.
  std::uint64_t fingerprint;
};

std::vector<Batch> chain_scenes() {
  const Steps steps{0, 1, 2, 5, 12};
  const Chain chain = awkward_chain();
  return {
      from_every_state(chain.with_ends({6}), steps),
      from_every_state(chain.with_ends({3}, {{6}}), steps),
      {{Board(5, 6, {{2, 2}}).with_targets({{1, 2}, {4, 4}}), parse_moves("1:0*2 0:1 -1:-1 1:2*3")},
       {{0, 0}, {1, 2}, Start::uniform()},
       steps},
      {{Board::box(3, 2, 4)
            .with_blocked({{1, 1, 1}})
            .with_rules(
                {.edges = Boundary::wrap, .walls = Boundary::redraw, .traps = Traps{0.3, 0.25, 4}}),
        parse_moves("1:0:0*2 0:1:-1 0:0:1")},
       {{0, 0, 0}, {2, 1, 3}, Start::uniform()},
       steps}};
}

class OnAChain : public testing::TestWithParam<ChainMethod> {
 protected:
  static std::vector<Curve<Estimate>> estimates(const Batch& batch, int threads = 0) {
    const Estimator& method = estimator_of(value_named(sim_methods(), GetParam().name, "method"));
    return estimate(jobs_of(batch),
                    {.method = method,
                     .walks = method.walks_are_per_run() ? 1'000'000'000 : 60'030,
                     .replicates = method.counts_survivors() ? std::nullopt : std::optional(30U),
                     .confidence = 1 - 1e-8,
                     .machine = {threads}});
  }

  static bool fits(const Batch& walked, const Batch& solved) {
    return covers(estimates(walked), solved);
  }
};

// A false alarm has a nominal chance of 1e-6.
TEST_P(OnAChain, AgreesWithTheExactValues) {
  for (const Batch& batch : chain_scenes()) EXPECT_TRUE(fits(batch, batch));
}

// A false alarm has a nominal chance of 1e-6.
TEST_P(OnAChain, AgreesFromAMixtureOfStarts) {
  for (Batch batch : {chain_scenes()[1], chain_scenes()[3], Batch{Model(Board(5, 6))}}) {
    const Start first = batch.model.start_at(0);
    const Start other = batch.model.start_at(4);
    batch.steps = {0, 1, 5};
    batch.starts = {first, Start::mixture({{first, 0.1}, {other, 0.9}})};
    EXPECT_TRUE(fits(batch, batch));
    Batch swapped = batch;
    swapped.starts.back() = Start::mixture({{first, 0.9}, {other, 0.1}});
    EXPECT_FALSE(fits(batch, swapped));
  }
}

// A false alarm has a nominal chance of 1e-8.
TEST_P(OnAChain, DoesNotOverlookARarePartThatHoldsTheProbability) {
  const Batch batch{parse_chain("0,0,0.001\n1,1,0.9"),
                    {Start::mixture({{Start::state(0), 1 - 1e-9}, {Start::state(1), 1e-9}})},
                    {8}};
  EXPECT_TRUE(fits(batch, batch));
}

TEST_P(OnAChain, DisagreesWithThoseOfAnotherChain) {
  const Chain chain = parse_chain("0,0,0.5\n0,1,0.3\n1,0,0.9");
  const Chain other = parse_chain("0,0,0.5\n0,1,0.3\n1,0,0.8");
  EXPECT_FALSE(fits(from_every_state(chain, {3}), from_every_state(other, {3})));
}

TEST_P(OnAChain, GivesTheKnownBitsOnAnyNumberOfThreads) {
  for (const int threads : {1, 3}) {
    Fingerprint hash;
    for (const Batch& batch : chain_scenes()) {
      for (const Curve<Estimate>& curve : estimates(batch, threads)) {
        for (const Estimate& found : curve.values) hash.add(to_string(found.value));
      }
    }
    EXPECT_EQ(hash.value(), GetParam().fingerprint) << threads;
  }
}

INSTANTIATE_TEST_SUITE_P(EachMethod, OnAChain,
                         testing::Values(ChainMethod{"reference", 17855558368053414321U},
                                         ChainMethod{"walkers", 4433512865884165873U},
                                         ChainMethod{"population", 11896768121613752112U},
                                         ChainMethod{"splitting", 15577307527786519472U},
                                         ChainMethod{"mesh", 6223315422889513259U},
                                         ChainMethod{"rosenbluth", 7009050028076068743U},
                                         ChainMethod{"importance", 13930526199842785544U},
                                         ChainMethod{"fleming-viot", 17648643099067554882U},
                                         ChainMethod{"stratified", 1422461750898332201U}));

TEST(Antithetic, SaysWhyItTakesNoChain) {
  EXPECT_THAT(refusal([] {
                return estimate(Case{awkward_chain(), Start::state(0)},
                                {.method = value_named(sim_methods(), "antithetic", "method")});
              }),
              HasSubstr("plain rectangle"));
}

// A false alarm has a chance of 1e-6 in all.
TEST(RandomChains, PassValidationByEveryMethodThatJudges) {
  for_all([] {
    const Grid grid{.models = {any_chain(7)},
                    .starts = {StartRule::all(), StartRule::parse("uniform")},
                    .steps = Steps::range(0, 12)};
    const ValidateOptions options{.budgets = {{SimMethod::reference, 300},
                                              {SimMethod::walkers, 5000},
                                              {SimMethod::population, 1'000'000'000},
                                              {SimMethod::splitting, 1'000'000'000'000},
                                              {SimMethod::mesh, 1'000'000'000'000}},
                                  .alpha = 1e-8,
                                  .machine = {1}};
    return validate(grid, {}, options).rejected == 0;
  });
}

class WithARareTransition : public testing::TestWithParam<SimMethod> {
 protected:
  static Model model() { return awkward_chain().with_ends({6}, {{5}}); }
};

// With 5% of misses, more than 86 in 1,000 have a chance of 1e-6.
TEST_P(WithARareTransition, IntervalsCover) {
  const Case problem{model(), Start::state(0), 10};
  const Probability truth = solve(problem);
  ASSERT_LT(truth, 1e-12);
  int misses = 0;
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    const Estimate found = estimate(problem, {.method = GetParam(), .seed = seed, .machine = {1}});
    misses += truth < found.low || truth > found.high ? 1 : 0;
    ASSERT_LT(found.relative_half_width(), 0.01);
  }
  EXPECT_LE(misses, 86);
}

TEST_P(WithARareTransition, FalseAlarmsKeepToAlpha) {
  const Grid grid{.models = {model()}, .starts = {Start::state(0)}, .steps = {10}};
  int alarms = 0;
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    const ValidateOptions options{
        .budgets = {{GetParam(), kMaxWalks}}, .seed = seed, .alpha = 0.05, .machine = {1}};
    alarms += validate(grid, {}, options).rejected > 0 ? 1 : 0;
  }
  EXPECT_LE(alarms, 86);
}

INSTANTIATE_TEST_SUITE_P(EachSharpMethod, WithARareTransition,
                         testing::Values(SimMethod::population, SimMethod::splitting,
                                         SimMethod::mesh));

// A false alarm has a chance of 1e-6. The long row leaves a threshold only 15 bits, in which the
// rare transition is a sixth of a unit.
TEST(Walkers, TakeATransitionThatIsFinerThanAThreshold) {
  constexpr State kWide = 65'536;
  std::vector<std::size_t> first(kWide + 1, kWide);
  first[0] = 0;
  std::vector<State> to(kWide);
  std::iota(to.begin(), to.end(), 0);
  std::vector weights(kWide, 1.0);
  std::vector<State> rare;
  for (State state = 1; state < kWide; state += 2) {
    weights[state] = 0x1p-17 / 3;
    rare.push_back(state);
  }
  for (double& weight : weights) weight *= 2 / (1 + 0x1p-17 / 3) / kWide;
  const Case problem{Chain(first, to, weights).with_ends({}, rare), Start::state(0), 1};
  const Tally tally = simulate(problem, {.method = SimMethod::walkers, .walks = 50'000'000});
  EXPECT_GT(chance_of_tail(tally, solve(problem).to_double()), 5e-7) << tally.survivors;
}

/// Up to 40 states. Some hold a walk for hundreds of steps, and some of those leak or are targets.
Chain any_chain_with_stays() {
  const auto states = static_cast<State>(any_between(3, 40));
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  std::vector<double> weights;
  for (State state = 0; state < states; ++state) {
    const double leaving = std::ldexp(1.0, -static_cast<int>(any_between(1, 9)));
    const double kept = any_between(0, 7) == 0 ? 0.25 : 0.75;
    const auto far = static_cast<State>(state + any_between(2, states - 1)) % states;
    to.insert(to.end(), {state, (state + 1) % states, far});
    weights.insert(weights.end(), {1 - leaving, leaving / 4, leaving * kept});
    first.push_back(to.size());
  }
  const Chain chain(first, to, weights, Entries::leaky);
  return any_between(0, 1) == 0 ? chain.with_ends({1}) : chain.with_ends({}, {{1}});
}

// A false alarm has a chance of 1e-6 in all.
TEST(Walkers, AgreeWithTheExactCurveWhereTheyDrawStays) {
  for_all([] {
    const Batch batch{any_chain_with_stays(), {Start::state(0), Start::uniform()}, {1, 2, 64, 300}};
    const EstimateOptions options{
        .method = SimMethod::walkers, .walks = 10'000, .confidence = 1 - 1e-9, .machine = {1}};
    return covers(estimate(jobs_of(batch), options), batch);
  });
}

// A false alarm has a chance of 1e-6. A stay that is one step off moves each value by 20
// deviations.
TEST(Walkers, LeaveAStayInTheRightStep) {
  const Batch batch{parse_chain("0,0,0.99\n0,1,0.01\n1,1,0.99\n1,2,0.01").with_ends({}, {{2}}),
                    {Start::state(0), Start::state(1)},
                    Steps::range(1, 4)};
  EXPECT_TRUE(
      covers(estimate(jobs_of(batch),
                      {.method = SimMethod::walkers, .walks = 4'000'000, .confidence = 1 - 1e-7}),
             batch));
}

TEST(Walkers, CountAlikeOnEveryInstructionSetAndAloneAsOnACurve) {
  for_all([] {
    const Batch batch{any_chain_with_stays(), {Start::uniform()}, {70, 200}};
    const Tally alone = simulate(batch.problem(0, 0), {.walks = 1003, .machine = {1}});
    return std::ranges::all_of(InstructionSet::supported(), [&](InstructionSet set) {
      return simulate(batch, {.walks = 1003, .machine = {1, set}})[0].values[0] == alone;
    });
  });
}

// A false alarm has a chance of 4e-6.
TEST(Binomial, TakesAnyChance) {
  for (const auto& mean : {std::pair(1e18, 3e-18), {1e18, 7e-17}, {40.0, 0.3}, {1e4, 0.004}}) {
    sim_detail::Binomial binomial({});
    const auto trials = static_cast<std::uint64_t>(mean.first);
    std::vector<double> seen(200);
    std::vector expected{1e5 * std::exp(mean.first * std::log1p(-mean.second))};
    for (int i = 0; i < 100'000; ++i) ++seen.at(binomial.with_chance(trials, mean.second));
    while (expected.size() < seen.size()) {
      const auto count = static_cast<double>(expected.size());
      expected.push_back(expected.back() * (mean.first - count + 1) / count * mean.second /
                         (1 - mean.second));
    }
    EXPECT_GT(fit_p_value(seen, expected), 1e-6) << mean.second;
  }
}

}  // namespace
}  // namespace knightwalk::test
