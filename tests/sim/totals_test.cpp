// Totals, and walks to the end. Each check says how often correct code would fail it.
#include <fmt/format.h>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/model/board_file.hpp"
#include "knightwalk/model/chain_file.hpp"
#include "knightwalk/model/generator.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/sim/estimate.hpp"
#include "knightwalk/sim/single_walk.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "support/chains.hpp"
#include "support/lattices.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr Horizon kEver = Horizon::ever();

std::vector<SimMethod> methods_to_the_end() {
  return {SimMethod::reference, SimMethod::walkers, SimMethod::splitting, SimMethod::mesh};
}

/// An interval then misses less than once in 1e9.
EstimateOptions nearly_sure(const SimMethod& method, std::uint64_t plain_walks = 400) {
  EstimateOptions options{.method = method, .confidence = 1 - 1e-9, .machine = {1}};
  if (method->walks_are_per_run()) {
    options.replicates = 8;
  } else {
    options.walks = plain_walks;
  }
  return options;
}

bool holds(const Estimate& found, Probability truth) {
  const Band rounded = Tolerance(1e-13, 0).around(truth);
  return found.low <= rounded.high && rounded.low <= found.high &&
         found.value.is_finite() == truth.is_finite();
}

/// The cases of the batch whose intervals miss, or by a sharp method are wide.
std::string misses(const Batch& batch, const EstimateOptions& options) {
  const auto truths = solve(batch);
  const auto found = estimate(jobs_of(batch), options);
  std::string all;
  for (std::size_t start = 0; start < truths.size(); ++start) {
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      const Estimate& one = found[start].values[step];
      const Probability truth = truths[start].values[step];
      const bool is_sharp =
          one.vouched && (one.low == one.high || one.high - one.low < (abs(truth) + 1.0) * 1e-3);
      if (holds(one, truth) && (is_sharp || !options.method->walks_are_per_run())) continue;
      all += fmt::format("{} by {}: {} to {} for {}\n", to_string(batch.problem(start, step)),
                         options.method.name(), to_string(one.low), to_string(one.high),
                         to_string(truth));
    }
  }
  return all;
}

/// Small whole numbers of either sign, on the states and on every other transition.
Reward mixed_reward(const Chain& chain) {
  std::vector<double> places;
  std::vector<Reward::Transition> transitions;
  for (State state = 0; state < chain.states(); ++state) {
    places.push_back(state * 5 % 7 - 2.0);
    for (const State next : chain.row(state).to) {
      if ((state + next) % 2 == 0) transitions.push_back({state, next, next % 4 - 1.0});
    }
  }
  return {"mixed", places, transitions};
}

/// From 0, a transition of 1e-9 leads to two states that hold nearly all of the mean length.
Chain rare_excursion() {
  return Chain::from_transitions({{"0", "0", 0.5},
                                  {"0", "1", 1e-9},
                                  {"0", "3", 0.5 - 1e-9},
                                  {"1", "2", 1},
                                  {"2", "1", 1 - 1e-11},
                                  {"2", "3", 1e-11}});
}

/// States 2 and 3 form a closed class, 4 is lost and 5 is a target.
Chain closed_class() {
  return Chain::from_transitions({{"0", "1", 0.6},
                                  {"0", "2", 0.1},
                                  {"0", "4", 0.3},
                                  {"1", "0", 0.5},
                                  {"1", "5", 0.5},
                                  {"2", "3", 1},
                                  {"3", "2", 1}})
      .with_ends({4}, {{5}});
}

/// A fair walk on 1 to `top` - 1, or without a top one that drifts away from 0.
Generator<int> ruin(int start, std::optional<int> top) {
  return {.start = start,
          .successors =
              [=](int at) {
                return Generator<int>::Successors{{at - 1, 1}, {at + 1, top ? 1 : 2}};
              },
          .lost = [=](int at) { return at == top; },
          .target = [](int at) { return at == 0; }};
}

// About 30,000 intervals in all, so once in 30,000.
TEST(ToTheEnd, EveryMethodCoversRandomChains) {
  for_all([] {
    Chain chain = any_chain(5);
    if (chain.has_targets() && any_between(0, 1) == 1) chain = chain.with_first_return();
    Batch batch = from_every_state(chain, {0, 3, kEver});
    const double discount = any_between(0, 1) == 1 ? 0.25 : 0;
    const std::array<Quantity, 3> quantities{
        Quantity(), {Reward::time(), discount}, {mixed_reward(chain), discount}};
    batch.quantity = quantities.at(any_between(0, 2));
    std::string all;
    for (const SimMethod& method : methods_to_the_end())
      all += misses(batch, nearly_sure(method, 200));
    EXPECT_EQ(all, "");
    return all.empty();
  });
}

TEST(ToTheEnd, EveryMethodCoversLattices) {
  std::uint64_t seed = 0;
  for (const LatticeKind& kind : lattice_kinds()) {
    Batch batch = lattice_batch(kind, ++seed, 3, {2, kEver});
    batch.starts = {batch.starts.front(), batch.starts.back()};
    std::vector<double> cells(batch.model.geometry()->board.cells());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<double>(i % 5) - 1;
    batch.quantity = std::array<Quantity, 3>{
        Quantity(), Reward::time(), {Reward("cells", cells), 0.5}}[seed % 3];
    for (const SimMethod& method : methods_to_the_end())
      EXPECT_EQ(misses(batch, nearly_sure(method, 200)), "");
  }
}

// The intervals of these walks are under 10% wide, so a step too many or too few shows.
TEST(ToTheEnd, PlainWalksAreUnbiased) {
  const Chain sticky =
      Chain::from_transitions({{"0", "0", 0.6}, {"0", "1", 0.4}, {"1", "0", 0.2}, {"1", "2", 0.8}});
  const Model ensemble = changed(
      Model(Board(4)), [](Lattice& rules) { rules.traps = Traps{.density = 0.3, .layouts = 3}; });
  const Start mixture = Start::mixture({{Start::state(0), 0.25}, {Start::state(1), 0.75}});
  for (const Batch& batch : std::vector<Batch>{
           {Board(6), {{0, 0}, Start::uniform()}, {3, 7, kEver}, Reward::time()},
           {parse_board_drawing("....\n.#..\n...."), {{0, 0}}, {2, kEver}, {Reward::time(), 0.5}},
           {Model(Board(3), parse_moves("0:0")), {{0, 0}}, {3, kEver}, Reward::time()},
           {ensemble, {{1, 1}}, {kEver}, Reward::time()},
           {sticky, {mixture}, {2, kEver}, {mixed_reward(sticky), 0.5}},
           {sticky, {Start::state(0)}, {2, kEver}, Reward::time()},
           {closed_class(), {Start::state(0)}, {2, kEver}},
           {ruin(1, 4), {Start::state(0)}, {3, kEver}, Reward::time()}}) {
    for (const SimMethod& method : methods_to_the_end()) {
      if (!method->why_not_for(batch.model).empty()) continue;
      EXPECT_EQ(misses(batch, nearly_sure(method, 40'000)), "");
    }
  }
}

TEST(ToTheEnd, RegenerationServesWalksThatAreTooLongToFollow) {
  const Chain chain = parse_chain(haddad_monmege(100)).with_ends({200}, {{0}});
  for (const Quantity& quantity : {Quantity(), Quantity(Reward::time())}) {
    const Case problem{chain, Start::state(100), {kEver, quantity}};
    const Estimate found = estimate(problem, {.confidence = 1 - 1e-6});
    EXPECT_TRUE(found.vouched && holds(found, solve(problem)));
    EXPECT_LT(found.relative_half_width(), 1e-6);
  }
  // The chance of a cycle that ends is 2^-1200 here, which no double holds.
  const Case far{parse_chain(haddad_monmege(1200)), Start::state(1200), {kEver, Reward::time()}};
  EXPECT_TRUE(holds(estimate(far, nearly_sure(SimMethod::splitting)), solve(far)));
}

// Bypassing these states would fill every row, so only the cycles at the hub can serve.
TEST(ToTheEnd, RegenerationServesManyStatesAroundAHub) {
  constexpr int kStates = 3000;
  std::vector<Chain::Transition> all;
  for (int state = 0; state < kStates; ++state) {
    const auto add = [&](int next, double weight) {
      all.push_back({std::to_string(state), std::to_string(next), weight});
    };
    add(0, 1);
    for (int way = 0; way < 4; ++way) add(1 + (state * 37 + way * 701) % (kStates - 1), 0.25);
    add(kStates, 2e-20);
  }
  const Estimate found = estimate(
      {Chain::from_transitions(all, Entries::counts), Start::state(5), {kEver, Reward::time()}},
      nearly_sure(SimMethod::mesh));
  EXPECT_TRUE(found.vouched && holds(found, 1e20));
  EXPECT_LT(found.relative_half_width(), 1e-6);
}

// Every state is nearly worthless here, so the weight that is left must be bounded by that.
TEST(ToTheEnd, AChanceThatIsRareFromEveryStateKeepsItsDigits) {
  const Chain chain = parse_chain(
                          "from,to,p\n0,1,0.1\n0,3,0.9\n1,0,0.1\n1,3,0.9\n1,4,1e-200\n"
                          "2,5,0.4\n2,3,0.6\n5,2,0.3\n5,1,0.1\n5,3,0.6")
                          .with_ends({3}, {{4}});
  const Case problem{chain, Start::state(2), kEver};
  const Estimate found = estimate(problem, nearly_sure(SimMethod::mesh));
  EXPECT_TRUE(found.vouched && holds(found, solve(problem)));
  EXPECT_LT(found.relative_half_width(), 1e-6);
}

TEST(ToTheEnd, AWalkThatIsCutOffCountsAsNeitherOutcome) {
  const Case chance{parse_chain(haddad_monmege(40)).with_ends({80}, {{0}}), Start::state(40),
                    kEver};
  const Estimate counted = estimate(chance, {.method = SimMethod::walkers, .walks = 100});
  EXPECT_TRUE(counted.low.is_zero() && counted.high == 1.0 && !counted.vouched);
  EXPECT_THAT(counted.doubt, HasSubstr("cut off"));
  EXPECT_THAT(refusal([&] { return simulate(chance, {.walks = 3}); }), HasSubstr("too long"));
  const Estimate mean = estimate({chance.model, chance.start, {kEver, Reward::time()}},
                                 {.method = SimMethod::walkers, .walks = 2, .replicates = 2});
  EXPECT_TRUE(mean.value.is_finite() && mean.high == HUGE_VAL && !mean.vouched);
}

// Half of the walks drift away, and no search can tell that they never return.
TEST(ToTheEnd, WeightThatLeavesTheListedStatesIsUndecided) {
  // Fewer states are listed for a model that is slow.
  GeneratorModel::Parts parts = Model(ruin(1, std::nullopt)).as<GeneratorModel>()->parts();
  parts.is_serial = true;
  const Estimate found =
      estimate({Model(std::make_shared<const GeneratorModel>(parts)), Start::state(0), kEver},
               {.method = SimMethod::splitting, .replicates = 2});
  EXPECT_NEAR(found.low.to_double(), 0.5, 1e-6);
  EXPECT_TRUE(found.high == 1.0 && !found.vouched);
  EXPECT_THAT(found.doubt, HasSubstr("too many states"));
}

TEST(ToTheEnd, PlainWalksAreNotVouchedForWhereTheyMissAnExcursion) {
  const Case problem{rare_excursion(), Start::state(0), {kEver, Reward::time()}};
  const Estimate found = estimate(problem, {.method = SimMethod::walkers, .walks = 10'000});
  EXPECT_TRUE(found.high < solve(problem) && !found.vouched);
  EXPECT_THAT(found.doubt, HasSubstr("missed a rare excursion"));
}

// Intervals that cover 95% of the time do so in under 915 of 1,000 runs less than once in 100,000.
TEST(ToTheEnd, IntervalsCoverOverAThousandSeeds) {
  const Case rare{rare_excursion(), Start::state(0), {kEver, Reward::time()}};
  const Case closed{closed_class(), Start::state(0), kEver};
  const Case mixed{closed.model, closed.start, {kEver, {mixed_reward(closed_class()), 0.03}}};
  const auto least = [](const Case& problem) {
    return EstimateOptions{.method = SimMethod::mesh, .walks = least_population(problem)};
  };
  for (auto [problem, options] : std::vector<std::pair<Case, EstimateOptions>>{
           {rare, {}},
           {closed, {}},
           {mixed, {}},
           {rare, least(rare)},
           {mixed.until(4), least(mixed.until(4))},
           {closed, {.method = SimMethod::walkers, .walks = 200}},
           {{Board(5), {0, 0}, {kEver, Reward::time()}},
            {.method = SimMethod::walkers, .walks = 2000, .replicates = 2}}}) {
    const Probability truth = solve(problem);
    options.machine.threads = 1;
    int covered = 0;
    for (options.seed = 1; options.seed <= 1000; ++options.seed) {
      const Estimate found = estimate(problem, options);
      covered += found.vouched && holds(found, truth) ? 1 : 0;
    }
    EXPECT_GE(covered, 915) << to_string(problem) << " by " << options.method.name();
  }
}

TEST(ToTheEnd, ACaseHasTheSameBitsAloneAndOnAnyThreads) {
  for (const Quantity& quantity : {Quantity(), Quantity(Reward::time(), 0.01)}) {
    const Model model = Board(18).with_targets({{3, 3}});
    const Batch batch{model, {{0, 0}, {9, 9}}, {6, kEver}, quantity};
    for (const SimMethod& method : methods_to_the_end()) {
      EstimateOptions options = nearly_sure(method, 1000);
      options.machine.threads = 3;
      const Curve<Estimate> together = estimate(jobs_of(batch), options).back();
      options.machine.threads = 1;
      EXPECT_EQ(estimate(jobs_of(batch), options).back().values[0].high, together.values[0].high);
      for (std::size_t step = 0; step < 2; ++step) {
        // Plain walks' totals are added up in another order.
        const double rounding = method->walks_are_per_run() ? 0 : 1e-15;
        EXPECT_TRUE(
            Tolerance(rounding, 0)
                .around(together.values[step].value)
                .contains(estimate(batch.problem(1, step), nearly_sure(method, 1000)).value))
            << method.name() << step;
      }
    }
  }
}

TEST(ToTheEnd, APrecisionIsReached) {
  for (const SimMethod& method : {SimMethod::automatic, SimMethod::walkers}) {
    for (const Case& problem : {Case{Board(5), {0, 0}, {kEver, Reward::time()}},
                                Case{closed_class(), Start::state(0), kEver}})
      EXPECT_LT(estimate(problem, {.method = method, .precision = 0.01}).relative_half_width(),
                0.01);
  }
}

TEST(ToTheEnd, AMethodThatDoesNotApplyNamesOneThatDoes) {
  const Case problem{Board(5), {0, 0}, {4, Reward::time()}};
  const Estimator counting{"mine",
                           [](const Case&, std::uint64_t walks, Stream&) {
                             return Tally{walks, 0};
                           },
                           &binomial_noise()};
  for (const SimMethod& method : {SimMethod::population, SimMethod(counting)}) {
    EXPECT_THAT(refusal([&] { return estimate(problem, {.method = method}); }),
                AllOf(HasSubstr("does not apply"), HasSubstr("walkers")));
  }
  EXPECT_THAT(refusal([&] { return simulate(problem); }), HasSubstr("no count"));
}

TEST(ToTheEnd, AnEstimatorOfOnesOwnMayReturnANegativeMean) {
  const auto run = [](const Case& problem, std::uint64_t walks, Stream& random) {
    return sample_single_walks(problem, walks, [&](std::int64_t count) { return random() % count; })
        .estimate;
  };
  const Batch batch{Board(4), {{0, 0}}, {2, kEver}, Reward("debts", std::vector(16, -2.0))};
  EXPECT_EQ(misses(batch, nearly_sure(Estimator{"mine", run}, 16'000)), "");
}

}  // namespace
}  // namespace knightwalk::test
