#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/exact/variance.hpp"
#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/generator.hpp"
#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using Numbers = Generator<std::int64_t>;

Case from_its_start(const Model& model, Horizon horizon) {
  return {model, model.start_at(0), horizon};
}

/// Every state has that many children of its own. `on_expanding` is told of each call.
Model tree(
    std::int64_t children, const std::function<void()>& on_expanding = [] {}) {
  return Numbers{0, [=](std::int64_t node) {
                   on_expanding();
                   Numbers::Successors next;
                   for (std::int64_t i = 1; i <= children; ++i)
                     next.emplace_back(node * children + i, 1);
                   return next;
                 }};
}

// The counts are OEIS A001411 (CC BY-SA 4.0).
TEST(ExactOnGenerators, CountsSelfAvoidingWalks) {
  // A cell is 100 times its row, plus its column.
  using Path = std::vector<int>;
  const Model walk = Generator<Path>{
      .start = {0},
      .successors =
          [](const Path& path) {
            Generator<Path>::Successors next;
            for (const int move : {1, -1, 100, -100})
              next.emplace_back(path, 1).first.push_back(path.back() + move);
            return next;
          },
      .lost = [](const Path& path) { return std::ranges::count(path, path.back()) > 1; }};
  const std::array<double, 9> counts{1, 4, 12, 36, 100, 284, 780, 2172, 5916};
  const auto curve = solve(Batch{walk, {walk.start_at(0)}, Steps::range(0, 8)})[0].values;
  for (int steps = 0; steps <= 8; ++steps)
    EXPECT_EQ(curve[steps], counts[steps] / std::pow(4, steps)) << steps;
  EXPECT_EQ(solve_as_fraction(from_its_start(walk, 5)).text(), "71/256");
}

/// The same walk from state 0. Each tenth of a chance is a successor of its own, and -1 is the
/// leak.
Model generator_of(const Chain& chain) {
  const auto is = [chain](StateKind kind) {
    return [=](std::int64_t state) {
      return (state < 0 ? StateKind::lost : chain.kind(state)) == kind;
    };
  };
  const auto successors = [chain](std::int64_t state) {
    EXPECT_TRUE(state >= 0 && chain.kind(state) == StateKind::open);
    Numbers::Successors next;
    const Chain::Row row = chain.row(state);
    for (std::size_t i = 0; i < row.to.size(); ++i)
      next.insert(next.end(), std::lround(10 * row.weights[i]), {row.to[i], 0.1});
    next.resize(10, {-1, 0.1});
    return next;
  };
  Numbers walk{0, successors, is(StateKind::lost)};
  if (chain.has_targets()) walk.target = is(StateKind::target);
  return walk;
}

TEST(ExactOnGenerators, GivesAChainItsOwnAnswersInAnyOrderOfHorizons) {
  for_all([] {
    const Chain chain = any_chain(6);
    const Model walk = generator_of(chain);
    for (const Horizon horizon : {Horizon(any_between(0, 3)), Horizon::ever(), Horizon(2)}) {
      if (solve_as_fraction(from_its_start(walk, horizon)).text() !=
          solve_as_fraction(from_its_start(chain, horizon)).text())
        return false;
    }
    const Batch ours{walk, {Start::state(0)}, Steps::range(1, 4)};
    const Batch theirs{chain, ours.starts, ours.steps};
    const auto is_near = [](double a, double b) { return a == b || std::abs(a - b) <= 1e-12; };
    return certainties(ours) == certainties(theirs) &&
           lifetimes(ours)[0].mean == lifetimes(theirs)[0].mean &&
           is_near(ending_chances(ours)[0].values[3].to_double(),
                   ending_chances(theirs)[0].values[3].to_double()) &&
           is_near(survival_and_variance(ours)[0].values[3].survival.to_double(),
                   solve(theirs)[0].values[3].to_double());
  });
}

TEST(ExactOnGenerators, LosesNoWalkUnlessItIsToldTo) {
  const Model stuck =
      Numbers{0, [](std::int64_t state) {
                return state < 3 ? Numbers::Successors{{state + 1, 2}} : Numbers::Successors();
              }};
  EXPECT_EQ(solve(from_its_start(stuck, Horizon::ever())), 1.0);
  EXPECT_TRUE(lifetime(stuck, stuck.start_at(0)).is_never_lost());
}

TEST(ExactOnGenerators, ExpandsEachStateOnceAndOnlyAsFarAsItMust) {
  int calls = 0;
  const Model model = tree(2, [&] { ++calls; });
  calls = 0;
  for (const int steps : {3, 5, 4}) {
    const Batch batch = batch_of(from_its_start(model, steps));
    EXPECT_GT(solve_seconds(batch, ExactMethod::automatic), 0);
    EXPECT_EQ(solve(batch)[0].values[0], 1.0);
    EXPECT_EQ(certainties(batch)[0].values[0], Certainty::always_survives);
  }
  EXPECT_EQ(calls, 31);
}

TEST(ExactOnGenerators, BeginsAfreshAfterTheUsersFunctionHasThrown) {
  bool is_broken = false;
  const Model model = Numbers{0,
                              [](std::int64_t state) {
                                return Numbers::Successors{{state + 1, 1}, {-1, 1}};
                              },
                              [&](std::int64_t state) {
                                if (is_broken && state == 3) throw std::runtime_error("broken");
                                return state < 0;
                              }};
  is_broken = true;
  EXPECT_THROW(std::ignore = solve(from_its_start(model, 4)), std::runtime_error);
  is_broken = false;
  EXPECT_EQ(solve(from_its_start(model, 4)), 1.0 / 16);
}

TEST(ExactOnGenerators, RefusesTooManyStatesOnceAndKeepsWhatItHas) {
  int calls = 0;
  const Model model = tree(200, [&] { ++calls; });
  EXPECT_THAT(refusal([&] { return solve(from_its_start(model, 200)); }),
              testing::AllOf(HasSubstr("too many states"), HasSubstr("simulate it")));
  calls = 0;
  EXPECT_THAT(refusal([&] { return lifetime(model, model.start_at(0)); }),
              HasSubstr("at most 2 steps"));
  EXPECT_EQ(solve(from_its_start(model, 2)), 1.0);
  EXPECT_EQ(calls, 0);
}

TEST(ExactOnGenerators, RefusesSlowFunctionsWithinSeconds) {
  const Model model =
      tree(1000, [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  const Stopwatch clock;
  EXPECT_THAT(refusal([&] { return solve(from_its_start(model, 2)); }), HasSubstr("5 seconds"));
  EXPECT_LT(clock.seconds(), 5);
}

}  // namespace
}  // namespace knightwalk::test
