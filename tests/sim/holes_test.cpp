#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "sim/src/sliced/kernels.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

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
                                        const Start& start, InstructionSet set) {
  const Kernels kernels = kernels_for(plan, set);
  Workspace work(plan);
  work.random.seed({});
  work.walkers.keep_first(3000);
  if (start.is_uniform()) {
    kernels.scatter(uniform_start_sampler(board, plan), work);
  } else {
    kernels.place(plan.position(start.cell()), work.walkers);
  }
  std::vector<std::uint64_t> alive(40);
  for (std::uint64_t& count : alive) kernels.advance(plan, work, {&count, 1}, 1);
  return alive;
}

TEST(HoleMap, LosesTheSameWalkersByTilesAsByTheExactMap) {
  int with_losses = 0;
  for_all([&] {
    const Board board = board_with_patches();
    const Moves moves = any_between(0, 1) == 0 ? Moves() : parse_moves("1:2*3 -1:0*2 0:-1*4");
    // Beside a hole, so many walkers are near it that the exact map takes over.
    Start start = Start::uniform();
    const Cell beside{board.blocked_cells().back().row,
                      (board.blocked_cells().back().col + 1) % board.cols()};
    if (any_between(0, 1) == 0 && !board.is_blocked(beside)) start = beside;
    const BoardPlan plan(board, moves);
    BoardPlan exact = plan;
    exact.holes->tiles.reset();
    exact.holes->shared_bits.clear();
    BoardPlan without = plan;
    without.holes.reset();
    const std::vector<InstructionSet> sets = InstructionSet::supported();
    const auto found = survivors_by(plan, board, start, sets[any_between(0, std::ssize(sets) - 1)]);
    with_losses += plan.holes->tiles && found != survivors_by(without, board, start, {}) ? 1 : 0;
    return found == survivors_by(exact, board, start, {});
  });
  EXPECT_GT(with_losses, 10);
}

// The count is that of looking up every walker, without the filters.
TEST(HoleMap, GivesTheKnownCount) {
  const Problem problem{Board(301, 301, {{140, 160}, {0, 0}}), Moves(), {150, 150}, 1000};
  EXPECT_EQ(simulate(problem, {.walks = 10'000}).survivors, 8772U);
}

}  // namespace
}  // namespace knightwalk::test
