#include "knightwalk/validate/cases.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace knightwalk {

Cases::Cases(Grid grid) : Cases(std::vector{std::move(grid)}) {}

Cases::Cases(std::vector<Grid> grids) : grids_(std::move(grids)) {
  if (grids_.empty()) throw std::invalid_argument("there are no cases; give at least one grid");
  for (const Grid& grid : grids_) count_ += count_cases(grid);
}

Cases::Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count)
    : Cases(std::move(grids)) {
  if (count < count_) filter_ = std::move(filter);
  count_ = count;
}

Cases Cases::in_short_runs() const {
  Cases cases = *this;
  cases.grids_.clear();
  for (const Grid& grid : grids_) {
    std::vector<Steps> runs;
    for (std::size_t first = 0; first < grid.steps.size(); first = 2 * first + 1) {
      const auto run =
          grid.steps.list().subspan(first, std::min(first + 1, grid.steps.size() - first));
      runs.emplace_back(std::vector(run.begin(), run.end()));
    }
    for (const Board& board : grid.boards) {
      for (const Steps& steps : runs) {
        cases.grids_.push_back({{board}, grid.moves, grid.starts, steps, grid.board_file});
      }
    }
  }
  return cases;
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
  return std::any_of(boards.begin(), boards.end(),
                     [](const Board& board) { return board.rows() != board.cols(); });
}

bool Cases::has_several_pieces() const {
  return std::any_of(grids_.begin(), grids_.end(),
                     [&](const Grid& grid) { return grid.moves != grids_.front().moves; });
}

}  // namespace knightwalk
