#include <gtest/gtest.h>

#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/kinds.hpp"
#include "sim/src/sliced/kernels.hpp"
#include "support/covers.hpp"
#include "support/property.hpp"

namespace knightwalk::test {

using namespace sim_detail;

namespace {

/// Up to a few round patches of holes, which may cover the edge.
Board board_with_patches() {
  const auto rows = static_cast<int>(any_between(2, 700));
  const auto cols = static_cast<int>(any_between(100, 700));
  std::vector<Cell> holes;
  for (std::int64_t patches = any_between(1, 6); patches > 0; --patches) {
    const Cell centre{static_cast<int>(any_between(0, rows - 1)),
                      static_cast<int>(any_between(0, cols - 1))};
    const auto radius = static_cast<int>(any_between(0, 1) * any_between(0, 7));
    for (int row = std::max(0, centre.row - radius); row <= std::min(rows - 1, centre.row + radius);
         ++row) {
      for (int col = std::max(0, centre.col - radius);
           col <= std::min(cols - 1, centre.col + radius); ++col) {
        if (std::hypot(row - centre.row, col - centre.col) <= radius) holes.push_back({row, col});
      }
    }
  }
  return {rows, cols, holes};
}

std::vector<std::uint64_t> survivors_by(const BoardPlan& plan, const Board& board,
                                        const Start& start, InstructionSet set,
                                        std::size_t run = 1) {
  const Kernels kernels = kernels_for(plan, set);
  Workspace work(plan);
  work.random.seed({});
  work.walkers.keep_first(3000);
  if (start.is_uniform()) {
    kernels.scatter(uniform_start_sampler(board, plan), work);
  } else {
    kernels.place(plan.position(start.cell()), work.walkers);
  }
  std::vector<std::uint64_t> alive(48);
  for (std::size_t done = 0; done < alive.size(); done += run)
    kernels.advance(plan, work, std::span(alive).subspan(done, run), ~0U);
  return alive;
}

/// Beside a hole, so many walkers are near it that the slower ways take over.
Start uniform_or_beside_a_hole(const Board& board) {
  const Cell hole = board.blocked_cells().back();
  const Cell beside{hole.row, (hole.col + 1) % board.cols()};
  return any_between(0, 1) == 0 && !board.is_blocked(beside) ? beside : Start::uniform();
}

InstructionSet any_instruction_set() {
  const std::vector<InstructionSet> sets = InstructionSet::supported();
  return sets[any_between(0, std::ssize(sets) - 1)];
}

TEST(HoleMap, LosesTheSameWalkersByTilesAsByTheExactMap) {
  int with_losses = 0;
  for_all([&] {
    const Board board = board_with_patches();
    const Moves moves = any_between(0, 1) == 0 ? Moves() : parse_moves("1:2*3 -1:0*2 0:-1*4");
    const Start start = uniform_or_beside_a_hole(board);
    const BoardPlan plan(board, moves);
    BoardPlan exact = plan;
    exact.holes->tiles.reset();
    exact.holes->shared_bits.clear();
    BoardPlan without = plan;
    without.holes.reset();
    const auto found = survivors_by(plan, board, start, any_instruction_set());
    with_losses += plan.holes->tiles && found != survivors_by(without, board, start, {}) ? 1 : 0;
    return found == survivors_by(exact, board, start, {});
  });
  EXPECT_GT(with_losses, 10);
}

TEST(HoleMap, LosesTheSameKnightsInTheSameStepsByDashesAsStepByStep) {
  int dashes = 0;
  for_all([&] {
    const Board board = board_with_patches();
    const Start start = uniform_or_beside_a_hole(board);
    BoardPlan plan(board, Moves());
    if (!plan.holes->surroundings) return true;
    ++dashes;
    if (any_between(0, 1) == 0) plan.holes->most_retraced = kPackWalks;
    BoardPlan by_steps = plan;
    by_steps.holes->surroundings = make_plane_map(0, 1, [](std::uint32_t /*tile*/) { return 1U; });
    by_steps.holes->most_retraced = 0;
    const std::size_t run = HoleMap::kDashSteps * any_between(1, 2);
    return survivors_by(plan, board, start, any_instruction_set(), run) ==
           survivors_by(by_steps, board, start, {}, run);
  });
  EXPECT_GT(dashes, 50);
}

// A false alarm has a chance of 1e-6.
TEST(Walkers, AgreeWithTheExactCurveWhereTheyDash) {
  std::vector<Cell> holes{{40, 60}};
  for (int row = 0; row < 101; ++row) {
    for (int col = 0; col < 101; ++col) {
      if (std::hypot(row - 50, col - 50) > 50) holes.push_back({row, col});
    }
  }
  const Batch batch{Board(101, 101, holes), {{50, 50}}, {13, 30, 31, 100, 301}};
  ASSERT_TRUE(BoardPlan(batch.model.geometry()->board, Moves()).takes_runs());
  const EstimateOptions options{.method = SimMethod::walkers, .confidence = 1 - 2e-7};
  const auto found = estimate(jobs_of(batch), options);
  EXPECT_TRUE(covers(found, batch));
  EXPECT_EQ(found[0].values[2].tally, estimate(batch.problem(0, 2), options).tally);
}

}  // namespace
}  // namespace knightwalk::test
