#include "knightwalk/model/cases.hpp"

#include <algorithm>
#include <utility>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

Cases::Cases(Grid grid) : Cases(std::vector{std::move(grid)}) {}

Cases::Cases(std::vector<Grid> grids) {
  if (grids.empty()) throw BadInput("there are no cases; give at least one grid");
  for (Grid& grid : grids) {
    count_ += count_cases(grid);
    if (grid.more_pieces.empty()) {
      grids_.push_back(std::move(grid));
    } else {
      for (Grid& part : by_piece(grid)) grids_.push_back(std::move(part));
    }
  }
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
    if (grid.moves != outline.moves &&
        std::count(outline.more_pieces.begin(), outline.more_pieces.end(), grid.moves) == 0)
      outline.more_pieces.push_back(grid.moves);
    if (grid.steps.last() > outline.steps.last()) outline.steps = {grid.steps.last()};
  }
  return outline;
}

std::optional<Grid> Cases::as_one_grid() const {
  Grid whole = grids_.front();
  const auto same_rule = [](const StartRule& a, const StartRule& b) {
    return a.text() == b.text();
  };
  for (const Grid& grid : std::span(grids_).subspan(1)) {
    if (grid.moves == whole.moves || grid.boards != whole.boards || grid.steps != whole.steps ||
        !std::equal(grid.starts.begin(), grid.starts.end(), whole.starts.begin(),
                    whole.starts.end(), same_rule))
      return std::nullopt;
    whole.more_pieces.push_back(grid.moves);
  }
  return is_filtered() ? std::nullopt : std::optional(whole);
}

bool Cases::has_rectangles() const {
  const std::vector<Board> boards = outline().boards;
  return std::any_of(boards.begin(), boards.end(), [](const Board& board) {
    return board.chain() == nullptr &&
           (board.rows() != board.cols() ||
            (board.dimensions() == 3 && board.rows() != board.layers()));
  });
}

bool Cases::has_only_squares() const {
  return grids_.front().boards.front().dimensions() == 2 && !has_rectangles();
}

bool Cases::has_several_pieces() const {
  return std::any_of(grids_.begin(), grids_.end(),
                     [&](const Grid& grid) { return grid.moves != grids_.front().moves; });
}

}  // namespace knightwalk
