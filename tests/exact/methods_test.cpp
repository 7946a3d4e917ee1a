// Each method against the fractions, and against values that are known in closed form.
#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using ExactCurves = std::vector<Curve<Probability>>;

bool is_close(Probability found, Probability truth, double bound) {
  if (truth.is_zero()) return found.is_zero();
  return std::abs((found / truth).to_double() - 1) <= bound;
}

bool all_close(const ExactCurves& found, const ExactCurves& truth, double bound) {
  for (std::size_t start = 0; start < truth.size(); ++start) {
    for (std::size_t step = 0; step < truth[start].values.size(); ++step) {
      if (!is_close(found[start].values[step], truth[start].values[step], bound)) return false;
    }
  }
  return true;
}

/// A random problem seldom has a mirror, and then nothing would be folded.
Problem any_mirrored_problem(int longest_side, int most_steps) {
  Problem problem = any_problem(longest_side, most_steps);
  const bool flips = any_between(0, 1) == 0;
  const bool transposes = any_between(0, 1) == 0;
  const int rows = problem.board.rows();
  const int cols = transposes ? rows : problem.board.cols();
  std::vector<Move> moves(problem.moves.list().begin(), problem.moves.list().end());
  std::vector<Cell> holes = problem.board.blocked_cells();
  holes.resize(std::min<std::size_t>(holes.size(), rows * cols / 9));
  for (Cell& hole : holes) hole.col %= cols;
  const auto add_images = [](auto& items, auto image) {
    for (std::size_t i = items.size(); i-- > 0;) items.push_back(image(items[i]));
  };
  for (int round = 0; round < 2 && flips; ++round) {
    add_images(moves, [](Move move) { return Move{-move.rows, move.cols, move.weight}; });
    add_images(holes, [&](Cell hole) { return Cell{rows - 1 - hole.row, hole.col}; });
    if (!transposes) break;
    add_images(moves, [](Move move) { return Move{move.cols, move.rows, move.weight}; });
    add_images(holes, [](Cell hole) { return Cell{hole.col, hole.row}; });
  }
  if (transposes && !flips) {
    add_images(moves, [](Move move) { return Move{move.cols, move.rows, move.weight}; });
    add_images(holes, [](Cell hole) { return Cell{hole.col, hole.row}; });
  }
  const Board board(rows, cols, holes);
  const Start start = problem.start.is_uniform()
                          ? problem.start
                          : board.open_cell(any_between(0, board.open_cells() - 1));
  return {board, Moves(moves), start, problem.steps};
}

class Method : public testing::TestWithParam<ExactMethod> {};

TEST_P(Method, MatchesFractionsOnTheClassicGrid) {
  for (const Board& board : classic_grid().boards) {
    const Batch batch{board, StartList(board, classic_grid().starts).part(0, 625),
                      Steps::range(0, 100)};
    const ExactCurves found = solve(batch, GetParam());
    ASSERT_TRUE(all_close(found, solve(batch, ExactMethod::fraction), 1e-13)) << to_string(board);
    const auto certain = certainties(batch);
    for (std::size_t start = 0; start < found.size(); ++start) {
      for (std::size_t step = 0; step <= 100; ++step) {
        ASSERT_EQ(found[start].values[step] == 1.0,
                  certain[start].values[step] == Certainty::always_survives);
      }
    }
  }
}

TEST_P(Method, KeepsItsErrorBoundAndNeverRisesOnRandomProblems) {
  for (const auto any : {any_problem, any_mirrored_problem}) {
    for_all([&] {
      const Problem problem = any(14, 40);
      const Batch batch{
          {problem.board, problem.moves}, {problem.start}, Steps::range(0, problem.steps)};
      const double bound = error_bound(batch, GetParam()) + 0x1p-52;
      const ExactCurves found = solve(batch, GetParam());
      const auto rises = [&](Probability before, Probability after) {
        return after > before * (1 + bound);
      };
      return bound < 1e-12 &&
             all_close(found, solve(batch, ExactMethod::fraction), std::min(bound, 1e-13)) &&
             std::adjacent_find(found[0].values.begin(), found[0].values.end(), rises) ==
                 found[0].values.end();
    });
  }
}

TEST_P(Method, KeepsCertainCasesExact) {
  const Moves ninths = parse_moves("0:0 0:1 0:-1 1:0 -1:0 1:1 1:-1 -1:1 -1:-1");
  EXPECT_EQ(solve(Problem{Board(21), ninths, {10, 10}, 10}, GetParam()), 1.0);
  EXPECT_EQ(solve(Problem{Board(9), parse_moves("0:0*48 0:1"), {0, 0}, 8}, GetParam()), 1.0);
  EXPECT_EQ(solve(Problem{Board(9, 7), parse_moves("0:0"), Start::uniform(), 50}, GetParam()), 1.0);
  EXPECT_EQ(solve(Problem{Board(9), parse_moves("1:0 0:1*2"), {0, 0}, 999}, GetParam()), 0.0);
}

// In a room of two cells, half of the moves survive. The other room falls by only 5% a step.
TEST_P(Method, KeepsTheDigitsOfARoomThatDecaysFaster) {
  const Batch batch{{parse_board_drawing("..#........."), parse_moves("0:1*3 0:-1*3")},
                    {{0, 0}, {0, 7}},
                    {100'000}};
  const ExactCurves found = solve(batch, GetParam());
  EXPECT_TRUE(is_close(found[0].values[0], Probability::scaled(1, -100'000), 1e-10));
  EXPECT_GT(found[1].values[0], Probability::scaled(1, -8'000));
}

TEST_P(Method, KeepsTheDigitsOfADriftingPiece) {
  const Batch batch{
      {Board(1, 120), parse_moves("0:1*999999 0:-1")}, {{0, 0}, {0, 119}}, {119, 600}};
  EXPECT_TRUE(all_close(solve(batch, GetParam()), solve(batch, ExactMethod::fraction), 1e-13));
}

TEST_P(Method, CostsOnlyWhatTheWalksReach) {
  EXPECT_EQ(solve(Problem{.board = Board(kMaxSide), .steps = 7}, GetParam()), solve(20, 7, 0, 0));
}

INSTANTIATE_TEST_SUITE_P(Exact, Method,
                         testing::Values(ExactMethod::table, ExactMethod::memo, ExactMethod::simd,
                                         ExactMethod::markov),
                         [](const auto& tried) {
                           return std::string(name_in(kExactMethods, tried.param));
                         });

TEST(Simd, GivesTheSameBitsOnEveryMachineAndInEveryBatch) {
  for_all([] {
    const Problem problem = any_mirrored_problem(30, 700);
    const Probability alone = solve(problem, ExactMethod::simd);
    const Batch batch{
        {problem.board, problem.moves}, {problem.start, Start::uniform()}, {1, problem.steps, 800}};
    for (const InstructionSet set : InstructionSet::supported()) {
      if (solve(batch, ExactMethod::simd, {}, {1, set})[0].after(problem.steps) != alone)
        return false;
    }
    return true;
  });
}

// Only boards this large are taken several steps at a time, and in bands.
TEST(Simd, MatchesTheTableOnLargeBoardsWithAnyNumberOfThreads) {
  for (const auto& piece : {std::pair{"knight", 1100}, {"1:2*3 -2:0 0:-1*2 0:0", 560}}) {
    // Holes that share every mirror of the board keep it folded, and leave no cell at 1.
    const int side = piece.second;
    std::vector<Cell> holes;
    for (int row = 0; row < side; ++row) {
      for (int col = 0; col < side; ++col) {
        if (std::min(row, side - 1 - row) * std::min(col, side - 1 - col) % 23 == 1)
          holes.push_back({row, col});
      }
    }
    const Batch batch{
        {Board(side, side, holes), parse_moves(piece.first)}, {Start::uniform()}, {7}};
    const ExactCurves one = solve(batch, ExactMethod::simd, {}, {1});
    EXPECT_TRUE(all_close(one, solve(batch, ExactMethod::table), 1e-12)) << piece.first;
    for (const int threads : {2, 7}) EXPECT_EQ(solve(batch, ExactMethod::simd, {}, {threads}), one);
  }
}

// These come from exact counts of walks in Python, carried on at their two-step ratio by mpmath.
TEST(Markov, ReachesATrillionSteps) {
  EXPECT_EQ(to_string(solve(8, 1'000'000'000'000, 0, 0), 14), "3.2121966262787e-124167782577");
  EXPECT_EQ(to_string(solve(25, 1'000'000'000, 12, 12), 14), "5.1280755652392e-15314109");
}

// At most two of k steps go right, so 1 + k + k (k - 1) / 2 of the 2^k walks survive. No one rate
// describes that, and the matrix must be squared.
TEST(Markov, CopesWithAChainThatNeverSettles) {
  const Batch batch{
      {Board(1, 3), parse_moves("0:0 0:1")}, {{0, 0}}, {5, 999'999'999, 1'000'000'000, kMaxSteps}};
  const ExactCurves found = solve(batch, ExactMethod::markov);
  for (const std::int64_t steps : batch.steps.list()) {
    const auto k = static_cast<double>(steps);
    EXPECT_TRUE(
        is_close(found[0].after(steps), Probability::scaled(1 + k * (k + 1) / 2, -steps), 1e-15))
        << steps;
  }
}

TEST(Markov, MatchesTheTableAfterItSettlesOrSquares) {
  for_all([] {
    const Problem problem = any_problem(6, 0);
    const Batch batch{{problem.board, problem.moves}, {problem.start}, {700, 2'998, 2'999, 3'000}};
    return all_close(solve(batch, ExactMethod::markov), solve(batch, ExactMethod::table),
                     error_bound(batch, ExactMethod::table));
  });
}

TEST(Solve, KnowsAtOnceWhatOneWayMovesRuleOut) {
  const Moves onward = parse_moves("1:0 0:1");
  const Batch batch{{Board(300), onward}, {{0, 0}}, {598, 599, kMaxSteps}};
  const std::vector<Probability> values = solve(batch)[0].values;
  EXPECT_GT(values[0], 0.0);
  EXPECT_EQ(values[1] + values[2], 0.0);
  EXPECT_EQ(solve({Board(kMaxSide), parse_moves("1:1"), {0, 0}, 10'000'000}), 0.0);
  EXPECT_EQ(lifetime(Board(kMaxSide), parse_moves("1:1"), {0, 0}).median, kMaxSide);
  EXPECT_THAT(refusal([] {
                return solve({Board(100), parse_moves("0:0 1:0 0:1"), {0, 0}, kMaxSteps});
              }),
              HasSubstr("would take"));
}

TEST(Auto, PicksTheCheapestMethodThatIsAccurate) {
  const auto choice = [](const Problem& problem, std::optional<int> digits = {}) {
    return name_in(kExactMethods, chosen_method(batch_of(problem), ExactMethod::automatic, digits));
  };
  EXPECT_EQ(choice({Board(500), {}, {250, 250}, 1000}), "simd");
  EXPECT_EQ(choice({Board(25), {}, {0, 0}, 1'000'000}), "markov");
  EXPECT_EQ(choice({Board(kMaxSide), Moves::leaper(300, 700), {5000, 5000}, 6}), "memo");
  EXPECT_EQ(choice({Board(60, 60, {{30, 30}}), {}, {0, 0}, 1'000'000}), "markov");
  EXPECT_EQ(choice({Board(60, 60, parse_cells("30..31,1..59")), {}, {0, 0}, 1'000'000}), "simd");
  EXPECT_EQ(choice({.steps = 1000}, 30), "fraction");
  EXPECT_THAT(refusal([&] { return choice({.steps = kMaxSteps}, 30); }), HasSubstr("fewer digits"));
}

}  // namespace
}  // namespace knightwalk::test
