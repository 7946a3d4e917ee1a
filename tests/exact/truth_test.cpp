#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

/// The weights of the walks that survive and of those that do not, found by trying every one.
struct Endings {
  std::int64_t survived = 0;
  std::int64_t lost = 0;
};

void try_every_walk(const Problem& problem, Cell at, std::int64_t left, std::int64_t weight,
                    Endings& endings) {
  const Board& board = problem.board;
  if (at.row < 0 || at.col < 0 || at.row >= board.rows() || at.col >= board.cols() ||
      board.is_blocked(at)) {
    for (; left > 0; --left) weight *= problem.moves.total_weight();
    endings.lost += weight;
  } else if (left == 0) {
    endings.survived += weight;
  } else {
    for (const Move& move : problem.moves.list()) {
      try_every_walk(problem, {at.row + move.rows, at.col + move.cols}, left - 1,
                     weight * move.weight, endings);
    }
  }
}

Endings every_walk(const Problem& problem) {
  Endings endings;
  for (std::int64_t i = 0; i < problem.board.open_cells(); ++i) {
    const Cell cell = problem.board.open_cell(i);
    if (problem.start.is_uniform() || problem.start == cell) {
      try_every_walk(problem, cell, problem.steps, 1, endings);
    }
  }
  return endings;
}

TEST(Exact, GivesPublishedValues) {
  EXPECT_EQ(probability(3, 2, 0, 0), 0.0625);  // The examples of LeetCode problem 688.
  EXPECT_EQ(probability(1, 0, 0, 0), 1);
  EXPECT_EQ(probability(1, 0, 0), 0.25);  // The example of GeeksforGeeks.
  EXPECT_NEAR(probability(12, 40, 3, 3), 0.004399547953837918, 1e-17);  // LeetCodeDataset.
  EXPECT_NEAR(probability(25, 75, 20, 20), 0.03918538196240853, 1e-16);
}

// The counts of surviving walks are from the OEIS (CC BY-SA 4.0).
TEST(Exact, AgreesWithCountsOfWalks) {
  const auto count = [](const Problem& problem) {
    const double starts = problem.start.is_uniform() ? problem.board.open_cells() : 1;
    return solve(problem).to_double() * starts *
           std::pow(problem.moves.total_weight(), problem.steps);
  };
  EXPECT_EQ(count({.steps = 15}), 146416625608);  // A025599
  EXPECT_NEAR(count({Board(4, 3, {{3, 0}, {3, 2}}), {}, Start::uniform(), 20}), 135515136,
              1e-6);  // A327692
  EXPECT_NEAR(count({Board(26, 14), parse_moves("-1:-1 -1:1 1:0"), {0, 0}, 24}), 713019480,
              1e-5);                                                             // A151255
  EXPECT_EQ(count({Board(1, 6), parse_moves("0:1 0:-1"), {0, 0}, 24}), 745889);  // A028495
}

TEST(Exact, AsFractionsAgreesWithTryingEveryWalk) {
  for_all([] {
    const Problem problem = any_problem(7, 4);
    const Endings endings = every_walk(problem);
    const std::int64_t all = endings.survived + endings.lost;
    const std::int64_t common = std::gcd(endings.survived, all);
    const Fraction found = solve_as_fraction(problem);
    return found.text() == fmt::format("{}/{}", endings.survived / common, all / common) &&
           found.probability() == static_cast<double>(endings.survived) / static_cast<double>(all);
  });
}

TEST(Exact, IsNeverAnUnderflowedDouble) {
  EXPECT_EQ(to_string(solve(8, 5000, 0, 0), 4), "4.394e-622");
  EXPECT_THROW(std::ignore = probability(8, 5000, 0, 0), std::underflow_error);
}

TEST(Fraction, RoundsItsDecimalsCorrectly) {
  const auto decimal = [](const char* moves, std::int64_t steps, int digits) {
    return solve_as_fraction({Board(1), parse_moves(moves), {0, 0}, steps}).decimal(digits);
  };
  EXPECT_EQ(decimal("0:0*2 0:1", 1, 5), "0.66667");
  EXPECT_EQ(decimal("0:0 0:1", 3, 50), "0.125");
  EXPECT_EQ(decimal("0:0 0:1", 3, 2), "0.13");
  EXPECT_EQ(decimal("0:0 0:1*9", 700, 9), "1e-700");
  EXPECT_EQ(decimal("0:0*99999 0:1", 1, 3), "1.00");
  EXPECT_EQ(decimal("0:0", 9, 3), "1");
  EXPECT_EQ(decimal("0:1", 9, 3), "0");
  EXPECT_EQ(decimal("0:0 0:1", 2000, 22),
            "8.709809816217216675576e-603");  // From Python's decimal.
}

TEST(Certainty, FollowsFromWhereWalksCanGo) {
  for_all([] {
    const Problem problem = any_problem(7, 4);
    const Endings endings = every_walk(problem);
    const Certainty certainty = certainties(batch_of(problem))[0].values[0];
    return (certainty == Certainty::always_survives) == (endings.lost == 0) &&
           (certainty == Certainty::always_lost) == (endings.survived == 0);
  });
}

TEST(Certainty, IsNotFooledByAValueThatRoundsToOne) {
  const Problem problem{.board = Board(200), .start = {100, 100}, .steps = 55};
  ASSERT_EQ(solve(problem, ExactMethod::table), 1.0);
  EXPECT_EQ(certainties(batch_of(problem))[0].values[0], Certainty::uncertain);
}

}  // namespace
}  // namespace knightwalk::test
