#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr Horizon kEver = Horizon::ever();

Case on_chain(const Chain& chain, State start, Horizon horizon) {
  return {chain, Start::state(start), horizon};
}

bool is_within(Probability found, Probability truth, double error) {
  return found >= truth * (1 - error) && found <= truth * (1 + error);
}

/// Of the 10^left ways to go on.
std::int64_t ways_that_count(const Chain& chain, State at, std::int64_t left) {
  if (chain.kind(at) == StateKind::lost) return 0;
  if (chain.kind(at) == StateKind::target) return std::llround(std::pow(10, left));
  if (left == 0) return chain.has_targets() ? 0 : 1;
  std::int64_t ways = 0;
  const Chain::Row row = chain.row(at);
  for (std::size_t i = 0; i < row.to.size(); ++i)
    ways += std::llround(10 * row.weights[i]) * ways_that_count(chain, row.to[i], left - 1);
  return ways;
}

TEST(ExactOnChains, AgreesWithTryingEveryWalk) {
  for_all([] {
    const Chain chain = any_chain(6);
    const auto start = static_cast<State>(any_between(0, chain.states() - 1));
    const Case problem = on_chain(chain, start, any_between(0, 6));
    const std::int64_t ways = ways_that_count(chain, start, problem.steps());
    const std::int64_t all = std::llround(std::pow(10, problem.steps()));
    const std::int64_t common = std::gcd(ways, all);
    const Fraction fraction = solve_as_fraction(problem);
    return fraction.text() == fmt::format("{}/{}", ways / common, all / common) &&
           is_within(solve(problem, ExactMethod::table), fraction.probability(),
                     table_rounding(problem));
  });
}

TEST(ExactOnChains, HasTheLimitOfTheTableForEver) {
  for_all([] {
    // Every way out of four states has a chance of 1e-4 in four steps, and most far more.
    const Batch batch = from_every_state(any_chain(4), {20'000, kEver});
    const Batch endless{batch.model, batch.starts, {kEver}};
    const auto fractions = solve_as_fractions(endless);
    std::size_t start = 0;
    for (const Curve<Probability>& curve : solve(batch)) {
      if (!is_within(curve.values[1], fractions[start++].values[0].probability(), 0x1p-52) ||
          std::abs(curve.values[0].to_double() - curve.values[1].to_double()) > 1e-8)
        return false;
    }
    return true;
  });
}

/// Several of the table's blocks. Most transitions lead a little onwards, and a few back.
Chain any_long_chain() {
  constexpr State kStates = 2500;
  std::minstd_rand random(any_between(1, 1'000'000));
  const bool has_cycles = any_between(0, 1) == 0;
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  for (State state = 0; state < kStates; ++state) {
    State next = has_cycles && random() % 50 == 0 ? state / 2 : state;
    for (std::size_t left = 1 + random() % 4; left > 0 && next + 1 < kStates; --left)
      to.push_back(next = std::min<State>(next + 1 + random() % 150, kStates - 1));
    if (to.size() == first.back()) to.push_back(state);
    first.push_back(to.size());
  }
  std::vector<double> weights(to.size());
  for (double& weight : weights) weight = static_cast<double>(1 + random() % 9);
  const Chain chain(first, to, weights, Entries::counts);
  return any_between(0, 1) == 0 ? chain.with_ends({kStates - 1})
                                : chain.with_ends({kStates - 1}, {{2300, 2340, 2380}});
}

// The forward recurrence leaves nothing out, and the uniform start makes the table keep all states.
TEST(ExactOnChains, LosesNothingByTheStatesAndBlocksThatItSkips) {
  for_all([] {
    const Chain chain = any_long_chain();
    const Case problem = on_chain(chain, any_between(0, 1500), any_between(0, 45));
    const Batch with_all{chain, {problem.start, Start::uniform()}, {problem.steps(), 50}};
    const Probability found = solve(problem, ExactMethod::table);
    return is_within(found, distribution(problem).survival, 1e-13) &&
           found == solve(with_all, ExactMethod::table)[0].values[0];
  });
}

TEST(MarkovOnChains, AgreesWithTheFractionsWhetherItStepsOrSquares) {
  for_all([] {
    Batch batch = from_every_state(any_chain(4), {0, 3, any_between(4, 400), 401, 700});
    if (any_between(0, 1) == 0) batch.quantity = {Reward::time(), any_between(0, 1) == 0 ? 0 : 0.5};
    return std::ranges::equal(
        solve(batch, ExactMethod::markov), solve(batch, ExactMethod::fraction),
        [](const auto& found, const auto& exact) {
          return std::ranges::equal(found.values, exact.values, [](Probability a, Probability b) {
            return is_within(a, b, 0x1p-52);
          });
        });
  });
}

// The walk stays with a chance of 1 - 1e-12, so it lasts 1e12 steps with one of exp(-1 - 5e-13).
TEST(MarkovOnChains, TakesATrillionSteps) {
  const Chain chain = parse_chain("0,0,0.999999999999\n0,1,1e-12\n1,1,1");
  const double lasting = std::exp(-1) * (1 - 5e-13);
  const Case problem = on_chain(chain, 0, kMaxSteps);
  EXPECT_TRUE(is_within(solve(problem), lasting, 1e-15));
  EXPECT_TRUE(is_within(distribution(problem).places.at(1).chance, 1 - lasting, 1e-15));
  const double mean = 1e12 * (1 - lasting);
  EXPECT_TRUE(
      is_within(solve(Case{chain, problem.start, {kMaxSteps, Reward::time()}}), mean, 1e-15));
  EXPECT_TRUE(is_within(distribution(problem, {.visits = true}).survival, mean, 1e-15));
  EXPECT_EQ(solve(on_chain(parse_chain("0,0,0.5"), 0, kMaxSteps)),
            Probability::scaled(1, -kMaxSteps));
  EXPECT_EQ(solve(on_chain(parse_chain("0,0,1/3\n0,1,2/3\n1,0,1"), 0, kMaxSteps)), 1.0);
  EXPECT_THAT(refusal([] {
                return solve(Case{Board(50).with_targets({{9, 9}}), {0, 0}, kMaxSteps});
              }),
              testing::HasSubstr("at most 1,000,000 steps"));
}

TEST(AutoOnChains, WaitsOnlyForDigitsThatWereAskedFor) {
  const auto choice = [](const Case& problem, std::optional<int> digits = {}) {
    return name_in(kExactMethods, chosen_method(batch_of(problem), ExactMethod::automatic, digits));
  };
  // One long row leaves the table's bound nine digits.
  std::string star;
  for (int state = 1; state <= 8000; ++state) star += fmt::format("0,{0},1\n{0},0,1\n", state);
  const Case wide = on_chain(parse_chain(star, {}, Entries::counts).with_ends({1}), 0, 100);
  EXPECT_GT(error_bound(batch_of(wide), ExactMethod::table), 1e-10);
  EXPECT_EQ(choice(wide), "table");
  EXPECT_NE(choice(wide, 12), "table");
  EXPECT_EQ(choice(on_chain(awkward_chain(), 0, 100)), "table");
  EXPECT_EQ(choice(on_chain(awkward_chain(), 0, 1'000'000)), "markov");
}

TEST(ExactOnChains, KeepsTheDigitsOfRareEvents) {
  const Chain chain = parse_chain("0,0,0.5\n0,1,0.5\n0,2,1e-30\n1,1,1\n2,2,1");
  EXPECT_TRUE(is_within(solve(on_chain(chain.with_ends({}, {{2}}), 0, 100)), 2e-30, 1e-13));
  EXPECT_TRUE(is_within(solve(on_chain(chain.with_ends({1, 2}), 0, 2000)),
                        Probability::scaled(1, -2000), 1e-12));
  const Chain far =
      parse_chain("0,1,1e-300\n1,2,1e-300\n2,2,1", {}, Entries::leaky).with_ends({}, {{2}});
  for (const Horizon steps : {Horizon(2), kEver})
    EXPECT_NEAR(solve(on_chain(far, 0, steps)).log10(), -600, 1e-12);
}

TEST(ExactOnChains, TakesDecimalsAsTheyAreWritten) {
  const auto first_step = [](const std::string& chance) {
    return solve_as_fraction(on_chain(parse_chain("0,0," + chance), 0, 1)).text();
  };
  EXPECT_EQ(first_step("0.1"), "1/10");
  EXPECT_EQ(first_step("1/3"), "1/3");
  EXPECT_EQ(first_step("0.10000000000000001"), "10000000000000001/100000000000000000");
  EXPECT_EQ(first_step("0.1000000000000000000001"),
            "1000000000000000000001/10000000000000000000000");
}

// The values are those of the Quantitative Verification Benchmark Set. The mean is 3 2^(n-1) - 2.
TEST(ExactOnChains, IsNotFooledByValuesThatStopChanging) {
  for (const State n : {20, 100}) {
    const Chain chain = parse_chain(haddad_monmege(static_cast<int>(n)));
    const Case ever = on_chain(chain.with_ends({}, {{0}}), n, kEver);
    EXPECT_EQ(solve(ever), 0.7);
    EXPECT_EQ(solve_as_fraction(ever).text(), "7/10");
    const Lifetime found = lifetime(chain.with_ends({0, 2 * n}), Start::state(n));
    EXPECT_DOUBLE_EQ(found.mean, std::ldexp(3, static_cast<int>(n) - 1) - 2);
  }
}

TEST(ExactOnChains, ProvesItsDigitsWhereEliminationWouldFillIn) {
  constexpr State kStates = 3000;
  std::minstd_rand random(1);  // NOLINT(cert-msc*,*-seed): a fixed seed.
  std::string text;
  for (State state = 1; state < kStates; ++state) {
    for (State third = 0; third < 3; ++third)
      text += fmt::format("{},{},0.3\n", state, third * 1000 + random() % 1000);
  }
  const Chain chain = parse_chain(text).with_ends({}, {{0}});
  EXPECT_TRUE(is_within(solve(on_chain(chain, 1, kEver)), solve(on_chain(chain, 1, 500)), 1e-13));
}

TEST(ExactOnChains, GivesABoardItsOwnAnswers) {
  for_all([] {
    const Board board = any_board(5);
    const Moves moves = any_moves();
    std::string text = "from,to,p\n";
    for (std::int64_t i = 0; i < board.open_cells(); ++i) {
      const Cell from = board.open_cell(i);
      text += fmt::format("{},{},0\n", board.index_of(from), board.cells());
      for (const Move& move : moves.list()) {
        const Cell to{from.row + move.rows, from.col + move.cols};
        if (to.row >= 0 && to.row < board.rows() && to.col >= 0 && to.col < board.cols() &&
            !board.is_blocked(to))
          text += fmt::format("{},{},{}/{}\n", from.row * board.cols() + from.col,
                              to.row * board.cols() + to.col, move.weight, moves.total_weight());
      }
    }
    const Cell start = board.open_cell(0);
    const Problem walk{board, moves, start, any_between(0, 30)};
    const Case same = on_chain(parse_chain(text, {}, Entries::leaky).with_ends({}),
                               start.row * board.cols() + start.col, walk.steps);
    return solve_as_fraction(same).text() == solve_as_fraction(walk).text() &&
           is_within(lifetime(same.model, same.start).mean, lifetime(board, moves, start).mean,
                     1e-11);
  });
}

TEST(ExactOnChains, GivesTheSameBitsOnAnyNumberOfThreads) {
  const Batch batch{Board(150).with_targets({{70, 70}}), {{75, 75}, Start::uniform()}, {9}};
  const auto one = solve(batch, ExactMethod::table, {}, {1});
  const auto three = solve(batch, ExactMethod::table, {}, {3});
  EXPECT_EQ(one[0].values, three[0].values);
  EXPECT_EQ(one[1].values, three[1].values);
}

TEST(Targets, OnABoardGiveTheGamblersRuin) {
  const Board line = Board(1, 10).with_targets({{0, 9}});
  const Moves coin = parse_moves("0:1 0:-1");
  EXPECT_EQ(solve_as_fraction(Case{{line, coin}, {0, 2}, kEver}).text(), "3/10");
  EXPECT_EQ(solve_as_fraction({line, coin, {0, 2}, 7}).text(), "1/128");
  EXPECT_EQ(solve({line, coin, {0, 9}, 0}), 1.0);
  EXPECT_EQ(lifetime(line, coin, {0, 2}).mean, 3 * 7);
  EXPECT_EQ(solve(Case{.question = kEver}), 0.0);
}

TEST(LifetimeOnChains, OfAGeometricWalkHasItsMoments) {
  const Lifetime found = lifetime(parse_chain("0,0,0.9"), Start::state(0));
  EXPECT_DOUBLE_EQ(found.mean, 10);
  EXPECT_DOUBLE_EQ(found.variance, 90);
  EXPECT_EQ(found.median, 7);
}

TEST(LifetimeOnChains, IsInfiniteIfAWalkMayNeverEnd) {
  const Chain chain = parse_chain("0,1,0.25\n1,1,1", {}, Entries::leaky);
  const Lifetime found = lifetime(chain, Start::state(0));
  EXPECT_EQ(found.mean, HUGE_VAL);
  EXPECT_EQ(found.median, 1);
  EXPECT_FALSE(found.is_never_lost());
  EXPECT_TRUE(lifetime(chain, Start::state(1)).is_never_lost());
}

}  // namespace
}  // namespace knightwalk::test
