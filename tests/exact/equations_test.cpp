#include <fmt/format.h>

#include <cmath>
#include <random>

#include "exact/src/chain/components.hpp"
#include "exact/src/chain/solver.hpp"
#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/chain_builder.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using namespace exact_detail;

/// Three doubles hold all its bits.
mpq_class exactly(LongFloat value) {
  mpq_class sum = 0;
  for (int part = 0; part < 3; ++part) {
    sum += nearest(value).to_double();
    value -= nearest(value).to_double();
  }
  return sum;
}

TEST(LongFloats, RoundNoMoreThanTheyClaim) {
  for_all([] {
    const auto any = [] {
      return LongFloat(any_magnitude(1e-20, 1e20)) /
             static_cast<double>(2 * any_between(-9, 9) + 1);
    };
    const LongFloat a = any();
    const LongFloat b = any_between(0, 3) == 0 ? -a * (1 + 0x1p-50) : any();
    const mpq_class p = exactly(a);
    const mpq_class q = exactly(b);
    const auto is_near = [](LongFloat found, const mpq_class& truth, const mpq_class& size) {
      return abs(exactly(found) - truth) <= abs(size) * LongFloat::kRounding;
    };
    const double decimal = any_magnitude(1e-150, 1e150);
    return is_near(a + b, p + q, abs(p) > abs(q) ? p : q) && is_near(a * b, p * q, p * q) &&
           is_near(a / b, p / q, p / q) && is_near(LongFloat(mpq_class(p / q)), p / q, p / q) &&
           is_near(as_written<LongFloat>(decimal), as_written(decimal), decimal) &&
           (a < b) == (p < q);
  });
}

TEST(LongFloats, ReadEveryWrittenWeight) {
  for (const char* text :
       {"0.1", "1/3", "0.25 + 1e-3/7", "12345678901234567890123456789012345678901234e-44",
        "0.99999999999999999999999999999999999999999999", "0e999999999999"}) {
    const mpq_class truth = written_value(text);
    EXPECT_LE(abs(exactly(written_value<LongFloat>(text)) - truth), truth * 1e-36) << text;
  }
  const std::string tiny = "0." + std::string(290, '0') + std::string(200, '3');
  EXPECT_EQ(nearest(written_value<LongFloat>(tiny)), std::stod(tiny));
}

TEST(Components, HoldTheNodesThatReachEachOther) {
  for_all([] {
    const auto size = static_cast<std::size_t>(any_between(1, 9));
    std::vector<std::vector<std::uint32_t>> next(size);
    std::vector reaches(size, std::vector<bool>(size));
    for (std::int64_t edges = any_between(0, 14); edges > 0; --edges) {
      const std::int64_t from = any_between(0, size - 1);
      reaches[from][next[from].emplace_back(any_between(0, size - 1))] = true;
    }
    for (std::size_t i = 0; i < size * size * size; ++i) {
      const std::size_t via = i / size / size;
      if (reaches[i / size % size][via] && reaches[via][i % size])
        reaches[i / size % size][i % size] = true;
    }
    const Components found(std::vector(size, true),
                           [&](std::uint32_t node) { return std::span(next[node]); });
    for (std::size_t i = 0; i < size * size; ++i) {
      const std::size_t a = i / size;
      const std::size_t b = i % size;
      if (a != b && (found.of[a] == found.of[b]) != (reaches[a][b] && reaches[b][a])) return false;
      if (reaches[a][b] && found.of[a] < found.of[b]) return false;
    }
    return true;
  });
}

/// A ring with chords of up to `reach` states, on which walks may drift and be rarely lost.
Listing any_ring(State size) {
  std::mt19937_64 bits(any_between(0, 1000));
  const std::int64_t reach = any_between(0, 1) == 0 ? 3 : size - 1;
  const double backwards = any_between(0, 1) == 0 ? 1 : any_magnitude(1e-9, 1);
  const double leak = any_magnitude(1e-9, 1);
  ChainBuilder builder;
  builder.sum_repeats();
  for (State from = 0; from < size; ++from) {
    const auto weight = [&] { return static_cast<double>(1 + bits() % 100) / 100; };
    builder.add(from, (from + 1) % size, weight());
    const State chord = (from + 1 + bits() % reach) % size;
    builder.add(from, chord, weight());
    builder.add(from, (from + size - 1) % size, weight() * backwards);
    builder.add(from, from, weight() * 1000);
    if (from % 5 == 0) builder.add(from, size, weight() * leak);
  }
  builder.add(size, size, 1.0);
  return {Chain(std::move(builder).finish(size + 1)).with_ends({size})};
}

TEST(Refinement, IsWithinTheErrorThatItProves) {
  constexpr State kSize = 40;
  int left_to_elimination = 0;
  for_all([&] {
    const Listing listing = any_ring(kSize);
    std::vector<bool> is_open(kSize + 1, true);
    is_open.back() = false;
    Equations equations(listing, std::vector{Start::uniform()}, is_open);
    equations.discount =
        any_between(0, 3) == 0 ? mpq_class(any_between(1, 1000), 1) / 100 : mpq_class(0);
    const auto direction = any_between(0, 1) == 0 ? Direction::backwards : Direction::forwards;
    const double error = any_magnitude(1e-22, 1e-2);
    LongVector values(kSize + 1);
    values[any_between(0, kSize - 1)] = 1;
    const auto found =
        Refinement(equations.component(0), direction, 1).solve(values, error, {}, [](double) {
          return true;
        });
    // So small a component is eliminated.
    exact_detail::Solver<LongFloat>(equations, direction).solve(values, {});
    ExactRows<LongFloat> rows(listing, LongFloat(equations.discount));
    for (State state = 0; found && state < kSize; ++state) {
      const LongFloat value =
          (*found)[state] * (direction == Direction::forwards ? rows(state).total() : 1);
      if (abs(value - values[state]) > values[state] * error) return false;
    }
    left_to_elimination += found ? 0 : 1;
    return true;
  });
  // It gives up on about 1 in 30, whose values span many decades. 16 of 100 has a chance under
  // 1e-6.
  EXPECT_LT(left_to_elimination, 16);
}

/// A ring of rows, between a first row that loses the walk and a last that is its target.
Model tube(int rows, int cols, const std::string& moves) {
  Board board =
      Board(rows, cols).with_rules({.edges = {Boundary::lose, Boundary::wrap, Boundary::lose}});
  std::vector<Cell> last(cols);
  for (int col = 0; col < cols; ++col) last[col] = {rows - 1, col};
  return {board.with_targets(last), parse_moves(moves)};
}

TEST(EquationsOnLattices, KeepTheDigitsOfADeepValue) {
  // Gambler's ruin against odds of 100 to 1, 200 steps from the target.
  const Model model = tube(201, 12, "1:0 -1:0*100 0:1*30 0:-1*30");
  const mpq_class truth = mpq_class(99) / (power_of_ten(402) - 1);
  const Probability found = solve(Case{model, {0, 3}, Horizon::ever()});
  EXPECT_LT(abs(found / nearest(LongFloat(truth)) - 1.0), Probability(3e-16));
}

TEST(EquationsOnLattices, GiveTheSameBitsOnAnyThreads) {
  // By Kac's formula, a walk returns after as many steps on average as a torus has cells.
  const Board torus = Board(130, 130)
                          .with_rules({.edges = Boundary::wrap, .first_return = true})
                          .with_targets({{0, 0}});
  const Batch batch{{torus, parse_moves("wazir")},
                    {Start(0, 0), Start(7, 90)},
                    {Horizon::ever()},
                    Quantity(Reward::time())};
  const auto with = [&](int threads, std::optional<int> digits) {
    std::vector<Probability> means;
    solve_cases(batch, {.digits = digits, .machine = {threads}},
                [&](const SolvedCase& one) { means.push_back(one.probability); });
    return means;
  };
  EXPECT_EQ(with(2, {}).front(), 130.0 * 130);
  const std::vector<Probability> rough = with(1, 3);
  EXPECT_NEAR(rough.front().to_double(), 130 * 130, 7);
  EXPECT_EQ(with(3, 3), rough);
}

TEST(EquationsOnChains, TakeAHubWithManySpokes) {
  // Each spoke has two states, and loses one walk in two.
  constexpr State kSpokes = 20'000;
  ChainBuilder builder;
  for (State first = 2; first < 2 + 2 * kSpokes; first += 2) {
    builder.add(0, first, 1.0);
    builder.add(first, first + 1, 1.0);
    builder.add(first + 1, 0, 1.0);
    builder.add(first + 1, 1, 1.0);
  }
  builder.add(1, 1, 1.0);
  const Lifetime found =
      lifetime(Chain(std::move(builder).finish(2 + 2 * kSpokes)), Start::state(0));
  EXPECT_EQ(found.mean, 6);
  EXPECT_EQ(found.variance, 18);
}

TEST(EquationsOnChains, TellRepeatedComponentsFromOthers) {
  // Each stage is a loop of two states. A walk passes it with a chance of 1 / (1 + its loss).
  for_all([] {
    const auto stages = static_cast<State>(any_between(1, 8));
    const State lost = 2 * stages + 1;
    ChainBuilder builder;
    double odds = 1;
    for (State first = 0; first < 2 * stages; first += 2) {
      const auto loss = static_cast<double>(any_between(1, 2));
      builder.add(first, first + 1, 1.0);
      builder.add(first + 1, first, 5.0);
      builder.add(first + 1, first + 2, 1.0);
      builder.add(first + 1, lost, loss);
      odds *= 1 + loss;
    }
    for (const State end : {lost - 1, lost}) builder.add(end, end, 1.0);
    const Chain chain = Chain(std::move(builder).finish(lost + 1)).with_ends({lost});
    return solve(Case{chain, Start::state(0), Horizon::ever()}) == 1 / odds;
  });
}

TEST(Decay, OfABroadBoardIsTheCosineOfItsLongestWave) {
  const Lifetime found = lifetime(Board(90, 120), parse_moves("wazir"), {3, 4});
  const double decay = (std::cos(std::numbers::pi / 91) + std::cos(std::numbers::pi / 121)) / 2;
  EXPECT_NEAR(found.decay, decay, 2e-14);
}

TEST(Medians, OfLongReversibleWalksAreThoseOfTheTable) {
  const Board torus = Board(16, 18).with_rules({.edges = Boundary::wrap}).with_targets({{0, 0}});
  Batch batch{{torus, parse_moves("wazir")},
              {Start(8, 9), Start(0, 1), Start(3, 0), Start::uniform()}};
  const std::vector<Lifetime> found = lifetimes(batch);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::int64_t median = found[i].median.value();
    EXPECT_GE(solve(Case{batch.model, batch.starts[i], median}), Probability(0.5)) << i;
    EXPECT_LT(solve(Case{batch.model, batch.starts[i], median - 1}), Probability(0.5)) << i;
  }
}

TEST(Medians, AreFoundBeyondTheStepsOfTheTable) {
  // The survival of gambler's ruin is a sum of sines, of which the first three matter here.
  constexpr int kSide = 1000;
  const auto survival = [](double steps) {
    double sum = 0;
    for (const int wave : {1, -3, 5}) {
      const double angle = std::numbers::pi * wave / kSide;
      sum += 2 / std::tan(angle / 2) / kSide * std::pow((1 + std::cos(angle)) / 2, steps);
    }
    return sum;
  };
  const Board line =
      Board(1, kSide - 1).with_rules({.edges = {Boundary::stay, Boundary::lose, Boundary::lose}});
  const auto median =
      static_cast<double>(lifetime(line, parse_moves("wazir"), {0, kSide / 2 - 1}).median.value());
  EXPECT_LT(survival(median), 0.5);
  EXPECT_GT(survival(median - 1), 0.5);
}

}  // namespace
}  // namespace knightwalk::test
