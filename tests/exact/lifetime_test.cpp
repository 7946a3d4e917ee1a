#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"

namespace knightwalk::test {
namespace {

// The means are from the OEIS, A376736 and A376737 (CC BY-SA 4.0).
TEST(Lifetime, HasItsPublishedMeans) {
  EXPECT_NEAR(lifetime(Board(3), {}, {0, 0}).mean, 4.0 / 3, 1e-15);
  EXPECT_NEAR(lifetime(Board(4), {}, {0, 0}).mean, 62.0 / 43, 1e-15);
  EXPECT_NEAR(lifetime(Board(5), {}, {0, 0}).mean, 269.0 / 167, 1e-15);
  EXPECT_NEAR(lifetime(Board(8), {}, {0, 0}).decay, 6.01066058303935 / 8, 1e-14);
}

// The gambler's ruin: from a steps off one end and b off the other, a fair walk lasts a b moves,
// with a variance of a b (a^2 + b^2 - 2) / 3.
TEST(Lifetime, KeepsItsDigitsOnALongRow) {
  const Lifetime fair = lifetime(Board(1, 299), parse_moves("0:1 0:-1"), {0, 99});
  EXPECT_NEAR(fair.mean / 20'000, 1, 1e-13);
  EXPECT_NEAR(fair.variance / (20'000 * 49'998.0 / 3), 1, 1e-12);
  EXPECT_NEAR(fair.decay, std::cos(std::numbers::pi / 300), 1e-14);
  EXPECT_NEAR(lifetime(Board(1, 999), parse_moves("0:1*9 0:-1"), {0, 0}).decay,
              0.6 * std::cos(std::numbers::pi / 1000), 1e-13);
}

TEST(Lifetime, AgreesWithTheSurvivalCurve) {
  for_all([] {
    const Problem problem = any_problem(7, 0);
    const Lifetime found = lifetime(problem.board, problem.moves, problem.start);
    if (found.is_never_lost()) return problem.moves == parse_moves("0:0");
    const auto curve =
        solve(Batch{{problem.board, problem.moves}, {problem.start}, Steps::range(0, 3000)})[0]
            .values;
    double mean = 0;
    double squares = 0;
    std::int64_t median = 0;
    for (std::size_t steps = 0; steps < curve.size(); ++steps) {
      mean += curve[steps].to_double();
      squares += static_cast<double>(2 * steps + 1) * curve[steps].to_double();
      if (curve[steps] > 0.5 + 1e-13) ++median;
    }
    Problem far = problem;
    far.steps = kMaxSteps;
    const double decay = std::pow(10, solve(far).log10() / kMaxSteps);
    return std::abs(found.mean / mean - 1) < 1e-12 && found.median == median &&
           std::abs(found.variance - (squares - mean * mean)) < 1e-12 * squares &&
           std::abs(found.decay - decay) < 1e-9;
  });
}

TEST(Lifetime, OfAMarchHasNoVariance) {
  const Lifetime march = lifetime(Board(9), parse_moves("0:1"), {4, 2});
  EXPECT_EQ(march.mean, 7);
  EXPECT_EQ(march.variance, 0);
  EXPECT_EQ(march.median, 7);
  EXPECT_EQ(march.decay, 0);
}

TEST(Distribution, GoesWhereTheMovesPoint) {
  const Distribution found =
      distribution({Board(3, 4, {{1, 1}}), parse_moves("0:1*3 1:0"), {0, 0}, 2});
  ASSERT_EQ(found.places.size(), 2U);
  EXPECT_EQ(found.places[0].cell, (Cell{0, 2}));
  EXPECT_EQ(found.places[0].chance, 9.0 / 16);
  EXPECT_EQ(found.places[1].cell, (Cell{2, 0}));
  EXPECT_EQ(found.survival, 10.0 / 16);
}

// Surviving k + 3 steps is standing somewhere after k, and surviving 3 from there.
TEST(Distribution, CarriesTheSurvivalCurveOn) {
  for_all([] {
    Problem problem = any_problem(9, 900);
    Probability carried;
    for (const auto& place : distribution(problem).places) {
      carried += place.chance * solve(Problem{problem.board, problem.moves, place.cell, 3});
    }
    problem.steps += 3;
    const Probability truth = solve(problem);
    return truth.is_zero() ? carried.is_zero()
                           : std::abs((carried / truth).to_double() - 1) < 1e-12;
  });
}

TEST(Lifetime, HasNoVarianceWhereEveryWalkIsEquallyLong) {
  EXPECT_EQ(lifetime(Board(3, 2), Moves({{3, -3}}), Start::uniform()).variance, 0);
  for_all([] {
    // Each move goes down one row, and none can reach the right edge.
    std::vector<Move> moves(any_between(1, 3));
    for (Move& move : moves)
      move = {1, static_cast<int>(any_between(0, 2)), static_cast<int>(any_between(1, 9))};
    const auto rows = static_cast<int>(any_between(1, 12));
    const Lifetime found = lifetime(Board(rows, 30), Moves(moves), {0, 0});
    return found.mean == rows && found.variance == 0;
  });
}

}  // namespace
}  // namespace knightwalk::test
