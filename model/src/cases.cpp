#include "knightwalk/model/cases.hpp"

#include <algorithm>
#include <utility>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

Cases::Cases(Grid grid) : Cases(std::vector{std::move(grid)}) {}

Cases::Cases(std::vector<Grid> grids) : grids_(std::move(grids)) {
  if (grids_.empty()) throw BadInput("there are no cases; give at least one grid");
  for (const Grid& grid : grids_) count_ += count_cases(grid);
}

Cases::Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count)
    : Cases(std::move(grids)) {
  if (count < count_) filter_ = std::move(filter);
  count_ = count;
}

Grid Cases::outline() const {
  Grid outline{.boards = {}, .moves = grids_.front().moves, .steps = {0}};
  for (const Grid& grid : grids_) {
    outline.boards.insert(outline.boards.end(), grid.boards.begin(), grid.boards.end());
    if (grid.steps.last() > outline.steps.last()) outline.steps = {grid.steps.last()};
  }
  return outline;
}

bool Cases::has_rectangles() const {
  const std::vector<Board> boards = outline().boards;
  return std::any_of(boards.begin(), boards.end(), [](const Board& board) {
    return board.chain() == nullptr && board.rows() != board.cols();
  });
}

bool Cases::has_only_squares() const {
  return grids_.front().boards.front().chain() == nullptr && !has_rectangles();
}

bool Cases::has_several_pieces() const {
  return std::any_of(grids_.begin(), grids_.end(),
                     [&](const Grid& grid) { return grid.moves != grids_.front().moves; });
}

}  // namespace knightwalk
