// Models that are given by their successors. Each check says how often correct code would fail it.
#include "knightwalk/model/generator.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <thread>

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/covers.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using Path = std::vector<std::int16_t>;

/// A cell is 256 times its row, plus its column.
Generator<Path> self_avoiding_walk() {
  return {
      .start = {0},
      .successors =
          [](const Path& path) {
            Generator<Path>::Successors longer;
            for (const int step : {1, -1, 256, -256})
              longer.emplace_back(path, 1).first.push_back(
                  static_cast<std::int16_t>(path.back() + step));
            return longer;
          },
      .lost =
          [](const Path& path) { return std::count(path.begin(), path.end(), path.back()) > 1; }};
}

/// A leak leads to a state past the chain's last.
Generator<State> generator_of(const Chain& chain, State start) {
  Generator<State> same{.start = start,
                        .successors =
                            [chain](State state) {
                              const Chain::Row row = chain.row(state);
                              Generator<State>::Successors next{{chain.states(), row.leak}};
                              for (std::size_t i = 0; i < row.to.size(); ++i)
                                next.emplace_back(row.to[i], row.weights[i]);
                              return next;
                            },
                        .lost =
                            [chain](State state) {
                              return state == chain.states() ||
                                     chain.kind(state) == StateKind::lost;
                            }};
  if (chain.has_targets())
    same.target = [chain](State state) {
      return state < chain.states() && chain.kind(state) == StateKind::target;
    };
  return same;
}

SimMethod method_named(std::string_view name) { return value_named(sim_methods(), name, "method"); }

Case walk_of(const Model& model, std::int64_t steps) { return {model, Start::state(0), steps}; }

class OnAGenerator : public testing::TestWithParam<std::string_view> {
 protected:
  static EstimateOptions options(int threads = 1, std::uint64_t walks = 6030) {
    const SimMethod method = method_named(GetParam());
    return {.method = method,
            .walks = method->walks_are_per_run() ? 1'000'000'000 : walks,
            .replicates = method->counts_survivors() ? std::nullopt : std::optional(30U),
            .confidence = 1 - 1e-9,
            .machine = {threads}};
  }
};

// The counts are those of OEIS A001411. A false alarm has a nominal chance of 1e-8.
TEST_P(OnAGenerator, CountsSelfAvoidingWalks) {
  constexpr std::array kCounts{1, 4, 12, 36, 100, 284, 780};
  const Batch batch{self_avoiding_walk(), {Start::state(0)}, Steps::range(0, 6)};
  const Curve<Estimate> curve = estimate(jobs_of(batch), options()).front();
  for (int steps = 0; steps <= 6; ++steps) {
    const double truth = std::ldexp(kCounts.at(steps), -2 * steps);
    EXPECT_LE(curve.after(steps).low, truth) << steps;
    EXPECT_GE(curve.after(steps).high, truth) << steps;
    EXPECT_LT(curve.after(steps).relative_half_width(), 0.25) << steps;
  }
  EXPECT_EQ(estimate(batch.problem(0, 4), options(3)).value, curve.after(4).value);
}

// A false alarm has a nominal chance of 1e-6.
TEST_P(OnAGenerator, AgreesWithTheChainThatItDescribes) {
  for_all([] {
    const Chain chain = any_chain(6);
    const Start start = Model(chain).start_at(any_between(0, chain.states_without_gaps() - 1));
    const Steps steps{0, 1, 4};
    const Batch batch{generator_of(chain, start.state()), {Start::state(0)}, steps};
    return covers(estimate(jobs_of(batch), options(1, 930)), {chain, {start}, steps});
  });
}

TEST_P(OnAGenerator, LetsTheModelsExceptionThrough) {
  // The model explores no further than a thousand states when it is made.
  const Generator<int> broken{.start = 0,
                              .successors = [](int state) -> Generator<int>::Successors {
                                if (state == 1100) throw std::domain_error("mine");
                                return {{state + 1, 1}};
                              }};
  EXPECT_THROW(std::ignore = estimate(walk_of(broken, 1200), options(2)), std::domain_error);
}

TEST_P(OnAGenerator, StopsSoonAfterProgressThrows) {
  std::atomic<int> calls = 0;
  const Model line =
      Generator<int>{.start = 0, .successors = [&](int state) -> Generator<int>::Successors {
                       ++calls;
                       return {{state - 1, 1}, {state + 1, 1}};
                     }};
  calls = 0;
  const auto stop = [&](double /*done*/) {
    if (calls > 100) throw std::range_error("stop");
  };
  EXPECT_THROW(std::ignore = estimate(jobs_of(batch_of(walk_of(line, 2000))), options(), stop),
               std::range_error);
  EXPECT_LT(calls, 2000);
}

INSTANTIATE_TEST_SUITE_P(EachMethod, OnAGenerator,
                         testing::Values("reference", "walkers", "population", "stratified",
                                         "splitting", "rosenbluth", "fleming-viot"));

TEST(SelfAvoidingWalk, IsRefusedByMethodsThatNeedItsStates) {
  const auto reason = [](std::string_view name, std::int64_t steps) {
    return refusal([&] {
      return estimate(walk_of(self_avoiding_walk(), steps), {.method = method_named(name)});
    });
  };
  EXPECT_THAT(reason("mesh", 3), HasSubstr("a list of all states"));
  EXPECT_THAT(reason("importance", 3), HasSubstr("a list of all states"));
  EXPECT_THAT(reason("splitting", 200), HasSubstr("would take"));
}

// The asymptotic count is within 0.2% of the true one here. A false alarm has a chance of 1e-4.
TEST(SelfAvoidingWalk, IsEstimatedFarBeyondWhatCouldBeListed) {
  const Estimate found =
      estimate(walk_of(self_avoiding_walk(), 200),
               {.method = method_named("fleming-viot"), .walks = 4000, .confidence = 1 - 1e-4});
  const double truth = 1.177 * std::pow(2.63816 / 4, 200) * std::pow(200, 11.0 / 32);
  EXPECT_LT(found.low, truth);
  EXPECT_GT(found.high, truth);
  EXPECT_NEAR(found.value.log10(), std::log10(truth), 0.5);
  EXPECT_FALSE(found.vouched);  // No survey can rule out a route that the walks missed.
}

TEST(Generator, IsRefusedWhenItsStatesExplodeUnforeseen) {
  // A corridor hides a tree from the exploration that the costs rest on.
  const Generator<std::int64_t> hidden{.start = 0, .successors = [](std::int64_t state) {
                                         Generator<std::int64_t>::Successors next{{state + 1, 1}};
                                         for (int i = 2; state >= 1100 && i <= 1100; ++i)
                                           next.emplace_back(state * 2000 + i, 1);
                                         return next;
                                       }};
  EXPECT_THAT(refusal([&] {
                return simulate(walk_of(hidden, 1103),
                                {.method = SimMethod::population, .walks = kMaxWalks});
              }),
              HasSubstr("spread over more than 1,000,000 states"));
}

TEST(Generator, KeepsToTheCallersThreadIfItIsSerial) {
  const Model model = self_avoiding_walk();
  GeneratorModel::Parts parts = model.as<GeneratorModel>()->parts();
  std::atomic<int> strangers = 0;
  parts.kind = [&, kind = parts.kind, caller = std::this_thread::get_id()](const AnyState& state) {
    strangers += std::this_thread::get_id() != caller ? 1 : 0;
    return kind(state);
  };
  parts.is_serial = true;
  std::ignore = simulate(walk_of(Model(std::make_shared<const GeneratorModel>(parts)), 4),
                         {.method = SimMethod::reference, .walks = 40'000, .machine = {3}});
  EXPECT_EQ(strangers, 0);
}

}  // namespace
}  // namespace knightwalk::test
