#include "knightwalk/model/grid.hpp"

#include <fmt/format.h>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {

Grid classic_grid() { return {.boards = parse_boards("1..25"), .steps = Steps::range(0, 100)}; }

Grid grid_of(const Problem& problem) {
  return {{problem.board}, problem.moves, {problem.start}, {problem.steps}};
}

std::vector<Grid> by_piece(const Grid& grid) {
  std::vector<Grid> grids(1 + grid.more_pieces.size(), grid);
  for (std::size_t i = 0; i < grids.size(); ++i) {
    if (i > 0) grids[i].moves = grid.more_pieces[i - 1];
    grids[i].more_pieces.clear();
  }
  return grids;
}

std::uint64_t count_cases(const Grid& grid) {
  std::uint64_t cases = 0;
  for (const Board& board : grid.boards) {
    require_fit(board, grid.moves);
    for (const Moves& moves : grid.more_pieces) require_fit(board, moves);
    cases +=
        StartList(board, grid.starts).size() * grid.steps.size() * (1 + grid.more_pieces.size());
    if (cases > kMaxCases) {
      throw BadInput(
          fmt::format("the grid has more than {} cases; ask for fewer boards, starts or steps",
                      grouped(kMaxCases)));
    }
  }
  if (cases == 0) throw BadInput("the grid is empty; give it a board and a start");
  return cases;
}

}  // namespace knightwalk
