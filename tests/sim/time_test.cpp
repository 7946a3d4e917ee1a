#include <cmath>

#include "knightwalk/model/generator.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/random/exponential.hpp"
#include "support/chi_square.hpp"
#include "support/rates.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

// A right generator fails once in a million.
TEST(SimulatedTime, DrawsHoldingTimesFarIntoTheTail) {
  constexpr int kDraws = 4'000'000;
  constexpr double kBinsPerUnit = 20;
  sim_detail::SplitMix random{1};
  std::vector<double> seen(800);
  std::vector<double> expected(seen.size());
  for (int i = 0; i < kDraws; ++i)
    ++seen.at(static_cast<std::size_t>(kBinsPerUnit * sim_detail::Exponential::shared()(random)));
  for (std::size_t bin = 0; bin < seen.size(); ++bin)
    expected[bin] = -kDraws * std::exp(-static_cast<double>(bin) / kBinsPerUnit) *
                    std::expm1(-1 / kBinsPerUnit);
  EXPECT_GT(fit_p_value(seen, expected), 1e-6);
}

// There are 3,000 intervals, so right ones fail together three times in a million.
TEST(SimulatedTime, CoversTheExactValueByEveryMethod) {
  for_all([] {
    const Batch batch = any_batch_in_time();
    const auto truths = solve(batch);
    for (const SimMethod& method : {SimMethod::walkers, SimMethod::reference, SimMethod::mesh}) {
      const std::uint64_t walks = method == SimMethod::mesh ? kMaxWalks : 400;
      const auto found =
          estimate(jobs_of(batch),
                   {.method = method, .walks = walks, .confidence = 1 - 1e-9, .machine = {1}});
      for (std::size_t i = 0; i < 2 * batch.steps.size(); ++i) {
        const Estimate& one = found[i % 2].values[i / 2];
        const Probability truth = truths[i % 2].values[i / 2];
        if (one.vouched && !(one.low <= truth && truth <= one.high)) return false;
      }
    }
    return true;
  });
}

// Fewer than 915 of 1,000 sound intervals hold once in a million.
TEST(SimulatedTime, KeepsItsCoverageOverAThousandSeeds) {
  const Case common{two_out_of_three(0.1, 0.25), Start::state(0), Horizon::at(5)};
  const Case rare{two_out_of_three(1e-6, 1).with_ends({}, {{2}}), Start::state(0), Horizon::at(1)};
  const Case uptime{common.model, common.start, {common.horizon(), Reward::time()}};
  for (const auto& [problem, method] :
       {std::pair(common, SimMethod::walkers), std::pair(uptime, SimMethod::walkers),
        std::pair(common, SimMethod::splitting), std::pair(rare, SimMethod::splitting)}) {
    const Probability truth = solve(problem);
    int covered = 0;
    for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
      EstimateOptions options{.method = method, .walks = 500, .seed = seed, .machine = {1}};
      if (method == SimMethod::splitting)
        std::tie(options.walks, options.replicates) = std::pair(least_population(problem), 4);
      const Estimate found = estimate(problem, options);
      covered += found.low <= truth && truth <= found.high ? 1 : 0;
    }
    EXPECT_GE(covered, 915) << method.name() << " on " << to_string(problem);
  }
}

TEST(SimulatedTime, GivesTheSameCountsAloneOnAnyMachine) {
  const Chain chain = two_out_of_three(0.1, 0.25);
  const Case alone{chain, Start::state(0), Horizon::at(5)};
  for (const auto& [method, known] :
       {std::pair(SimMethod::walkers, 51187U), std::pair(SimMethod::reference, 51073U)}) {
    for (const Machine machine : {Machine{1, InstructionSet::supported().back()}, Machine{3}}) {
      const SimOptions options{.method = method, .walks = 70'000, .seed = 7, .machine = machine};
      EXPECT_EQ(simulate(alone, options).survivors, known);
      const auto curve = simulate(Batch{chain, {alone.start}, parse_times("1,5,9,inf")}, options);
      EXPECT_EQ(curve[0].after(alone.horizon()).survivors, known);
    }
  }
}

bool counts_alike_on_every_instruction_set(const Batch& batch, std::uint64_t walks) {
  const auto counts_on = [&](InstructionSet set) {
    const SimOptions options{.method = SimMethod::walkers, .walks = walks, .machine = {1, set}};
    return simulate(batch, options)[0].values;
  };
  const auto singly = counts_on(InstructionSet::supported().back());
  return std::ranges::all_of(InstructionSet::supported(),
                             [&](InstructionSet set) { return counts_on(set) == singly; });
}

TEST(SimulatedTime, CountsAlikeOnEveryInstructionSet) {
  for_all([] {
    Batch batch = any_batch_in_time();
    batch.quantity = {};
    return counts_alike_on_every_instruction_set(batch, 1003);
  });
}

// So wide a row leaves few bits to compare, and dozens of these draws tie with their slots.
TEST(SimulatedTime, BreaksTiesAlikeOnEveryInstructionSet) {
  std::string rows = "0,1,2000\n";
  for (int state = 2; state < 20'000; ++state)
    rows += fmt::format("0,{0},{1}\n{0},0,40000\n", state, 1 + state % 3);
  const Batch batch{rates_of(rows), {Start::state(0)}, parse_times("2e-4,5e-4,1e-3,2e-3")};
  EXPECT_TRUE(counts_alike_on_every_instruction_set(batch, 200'000));
}

TEST(SimulatedTime, IsSharpOnStiffChainsAndBelowTheRangeOfDoubles) {
  for (const Case& problem :
       {Case{stiff_chain(20), Start::state(0), Horizon::at(1e9)},
        Case{stiff_chain(20), Start::state(0), Horizon::at(1e-25)},
        Case{two_out_of_three(0.1, 0.25), Start::state(0), Horizon::at(1e4)}}) {
    const Estimate found = estimate(problem, {.confidence = 1 - 1e-6});
    EXPECT_LT(found.relative_half_width(), 1e-5) << to_string(problem);
    EXPECT_TRUE(found.low <= solve(problem) && solve(problem) <= found.high) << to_string(problem);
  }
}

// Kendall (1948). Each interval misses once in a million.
TEST(SimulatedTime, FollowsAModelOfInfinitelyManyStates) {
  const Model model =
      Generator<int>{.start = 1,
                     .successors =
                         [](int n) {
                           return Generator<int>::Successors{{n + 1, 0.75 * n}, {n - 1, 0.5 * n}};
                         },
                     .target = [](int n) { return n == 0; },
                     .rates = true};
  const double truth = 0.5 * std::expm1(0.5) / (0.75 * std::expm1(0.5) + 0.25);
  const Estimate found =
      estimate({model, Start::state(0), Horizon::at(2)},
               {.method = SimMethod::walkers, .walks = 20'000, .confidence = 1 - 1e-6});
  EXPECT_TRUE(found.low < truth && truth < found.high);
  EXPECT_LT(found.relative_half_width(), 0.05);
}

TEST(SimulatedTime, RefusesTooManyEventsAndTheMethodsOfSteps) {
  const Case busy{rates_of("0,1,1e3\n1,0,1e3\n1,2,1e-9\n"), Start::state(0), Horizon::at(1e9)};
  EXPECT_THAT(refusal([&] { return simulate(busy, {.walks = 100}); }),
              AllOf(HasSubstr("events"), HasSubstr("`method splitting`")));
  EXPECT_EQ(estimate(busy).method->walks_are_per_run(), true);
  EXPECT_THAT(refusal([&] { return simulate(busy, {.method = SimMethod::population}); }),
              HasSubstr("number of steps"));
  // Fast rates make few events where walks soon end, or seldom come to them.
  EXPECT_EQ(
      simulate(Case{stiff_chain(20), Start::state(0), Horizon::at(1e9)}, {.walks = 100}).survivors,
      0);
}

}  // namespace
}  // namespace knightwalk::test
