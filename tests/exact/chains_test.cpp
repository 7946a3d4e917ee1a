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
