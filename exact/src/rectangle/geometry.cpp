#include "exact/src/rectangle/geometry.hpp"

#include <functional>
#include <numeric>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The least and the most that a move advances in a direction.
struct Advance {
  std::int64_t least = kMaxSteps;
  std::int64_t most = 0;
};

/// Visits the short directions, and those along and across each move, in which no move goes back.
void for_each_way(const Moves& moves, const std::function<void(Cell, Advance)>& visit) {
  const auto try_way = [&](Cell way) {
    Advance advance;
    for (const Move& move : moves.list()) {
      const std::int64_t gain = way.row * move.rows + way.col * move.cols;
      if (gain < 0) return;
      advance = {std::min(advance.least, gain), std::max(advance.most, gain)};
    }
    visit(way, advance);
  };
  for (int row = -2; row <= 2; ++row) {
    for (int col = -2; col <= 2; ++col) try_way({row, col});
  }
  for (const Move& move : moves.list()) {
    try_way({move.rows, move.cols});
    try_way({move.cols, -move.rows});
    try_way({-move.cols, move.rows});
  }
}

/// Below this many cells for each start, there is too little between the starts to save.
constexpr double kSparseCells = 16;

/// Cuts the starts across the longer side of their box, and keeps the cut if it saves cells.
std::vector<Region> divided(const BoardBatch& batch, std::span<std::size_t> starts) {
  const auto cell_of = [&](std::size_t start) { return batch.starts[start].cell(); };
  Window box{cell_of(starts.front()), cell_of(starts.front())};
  for (const std::size_t start : starts) box.stretch_to(cell_of(start));
  const auto cells = static_cast<double>(
      within_reach(batch.board, box, offsets_of(batch.moves), batch.steps.last()).cells());
  if (box.cells() > 1 && cells > kSparseCells * static_cast<double>(starts.size())) {
    int Cell::*const axis = box.rows() > box.cols() ? &Cell::row : &Cell::col;
    const int middle = (box.first.*axis + box.last.*axis) / 2;
    const auto second = std::partition(starts.begin(), starts.end(), [&](std::size_t start) {
      return cell_of(start).*axis <= middle;
    });
    std::vector<Region> parts = divided(batch, {starts.begin(), second});
    for (Region& part : divided(batch, {second, starts.end()})) parts.push_back(std::move(part));
    if (cells_in(parts) < cells) return parts;
  }
  return {{{starts.begin(), starts.end()}, cells}};
}

/// `mirror` reflects an offset, and `corner` is where that takes the cell 0,0.
bool is_unchanged(const Board& board, const Moves& moves, Cell (*mirror)(Cell), Cell corner) {
  const auto list = moves.list();
  for (const Move& move : list) {
    const Cell image = mirror({move.rows, move.cols});
    if (!std::binary_search(list.begin(), list.end(), Move{image.row, image.col, move.weight},
                            std::greater<>()))
      return false;
  }
  for (int row = 0; board.has_blocked_cells() && row < board.rows(); ++row) {
    for (int col = 0; col < board.cols(); ++col) {
      if (!board.is_blocked({row, col})) continue;
      const Cell image = mirror({row, col});
      if (!board.is_blocked({corner.row + image.row, corner.col + image.col})) return false;
    }
  }
  return true;
}

Cell upside_down(Cell cell) { return {-cell.row, cell.col}; }
Cell right_to_left(Cell cell) { return {cell.row, -cell.col}; }
Cell transposed(Cell cell) { return {cell.col, cell.row}; }

}  // namespace

Symmetry::Symmetry(const Board& board, const Moves& moves)
    : rows_(board.rows()),
      cols_(board.cols()),
      top_bottom_(is_unchanged(board, moves, upside_down, {rows_ - 1, 0})),
      left_right_(is_unchanged(board, moves, right_to_left, {0, cols_ - 1})),
      diagonal_(rows_ == cols_ && is_unchanged(board, moves, transposed, {0, 0})) {}

double Symmetry::quick_fold(const Board& board, const Moves& moves) {
  if (board.has_blocked_cells()) return 1;
  const Symmetry symmetry(board, moves);
  return (symmetry.top_bottom_ && board.rows() > 1 ? 2 : 1) *
         (symmetry.left_right_ && board.cols() > 1 ? 2 : 1) * (symmetry.diagonal_ ? 2 : 1);
}

Window offsets_of(const Moves& moves) {
  Window offsets;
  for (const Move& move : moves.list()) offsets.stretch_to({move.rows, move.cols});
  return offsets;
}

Window within_reach(const Board& board, Window starts, Window offsets, std::int64_t steps) {
  const auto farthest = [&](Cell from, Cell stride) {
    const auto row = std::clamp<std::int64_t>(from.row + steps * stride.row, 0, board.rows() - 1);
    const auto col = std::clamp<std::int64_t>(from.col + steps * stride.col, 0, board.cols() - 1);
    return Cell{static_cast<int>(row), static_cast<int>(col)};
  };
  return {farthest(starts.first, offsets.first), farthest(starts.last, offsets.last)};
}

Window around_starts(const BoardBatch& batch, const Symmetry& symmetry) {
  if (batch.starts.empty()) return {};
  if (has_uniform(batch.starts)) return whole(batch.board);
  Window box{whole(batch.board).last, {0, 0}};
  for (const Start& start : batch.starts) box.stretch_to(symmetry.representative(start.cell()));
  return box;
}

double reachable_cells(const BoardBatch& batch) {
  const Window window = within_reach(batch);
  const auto cells = static_cast<double>(window.cells());
  if (has_uniform(batch.starts)) return cells;
  // Each start's walks stay on the lattice that the moves span. This is the area of a cell of that
  // lattice, or 0 if the moves lie on one line.
  int area = 0;
  for (const Move& a : batch.moves.list()) {
    for (const Move& b : batch.moves.list())
      area = std::gcd(area, a.rows * b.cols - a.cols * b.rows);
    if (area == 1) return cells;
  }
  const double of_one =
      (area > 0 ? cells / area : 0) + static_cast<double>(window.rows() + window.cols());
  return std::min(cells, of_one * static_cast<double>(batch.starts.size()));
}

std::int64_t longest_walk(const Board& board, const Moves& moves) {
  std::int64_t longest = kMaxSteps;
  for_each_way(moves, [&](Cell way, Advance advance) {
    const std::int64_t room =
        std::abs(way.row) * (board.rows() - 1) + std::abs(way.col) * (board.cols() - 1);
    if (advance.least > 0) longest = std::min(longest, room / advance.least);
  });
  return longest;
}

bool is_one_way(const Moves& moves) {
  bool found = false;
  for_each_way(moves, [&](Cell /*way*/, Advance advance) { found |= advance.most > 0; });
  return found;
}

std::vector<Region> regions_of(const BoardBatch& batch) {
  Region all{std::vector<std::size_t>(batch.starts.size()),
             static_cast<double>(within_reach(batch).cells())};
  std::iota(all.starts.begin(), all.starts.end(), 0);
  if (batch.starts.empty() || has_uniform(batch.starts)) return {std::move(all)};
  return divided(batch, all.starts);
}

double cells_in(const std::vector<Region>& regions) {
  double cells = 0;
  for (const Region& region : regions) cells += region.cells;
  return cells;
}

}  // namespace knightwalk::exact_detail
