#include "knightwalk/model/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

Board::Board(int rows, int cols, const std::vector<Cell>& blocked) : rows_(rows), cols_(cols) {
  if (std::min(rows, cols) < 1 || std::max(rows, cols) > kMaxSide) {
    throw BadInput(fmt::format("a board cannot be {}x{}; give each side 1 to {} cells", rows, cols,
                               grouped(kMaxSide)));
  }
  if (!blocked.empty()) *this = with_blocked(blocked);
}

Board Board::from_mask(int rows, int cols, const std::vector<bool>& blocked) {
  return Board(rows, cols).with_mask(blocked);
}

Board Board::box(int rows, int cols, int layers) {
  Board board(rows, cols);
  board.layers_ = layers;
  board.dimensions_ = 3;
  if (layers < 1 || layers > kMaxSide || board.cells() > kMaxCells) {
    throw BadInput(fmt::format("a board cannot be {}; give each side 1 to {} cells, and {} in all",
                               to_string(board), grouped(kMaxSide), grouped(kMaxCells)));
  }
  return board.with({});
}

void Board::require_on_board(Cell cell, std::string_view what) const {
  if (std::min({cell.row, cell.col, cell.layer}) >= 0 && cell.row < rows_ && cell.col < cols_ &&
      cell.layer < layers_)
    return;
  throw BadInput(fmt::format(
      "{} {} is off the {} board; rows and columns count from 0, so the last cell is {}", what,
      to_string(cell, cell.layer == 0 ? dimensions_ : 3), to_string(*this),
      to_string(cell_at(cells() - 1), dimensions_)));
}

Board Board::with_blocked(const std::vector<Cell>& blocked) const {
  std::vector<bool> mask(cells());
  for (const Cell cell : blocked) {
    require_on_board(cell, "blocked cell");
    mask[index_of(cell)] = true;
  }
  return with_mask(mask);
}

Board Board::with_mask(const std::vector<bool>& blocked) const {
  if (std::ssize(blocked) != cells()) {
    throw BadInput(fmt::format("a {} board needs a mask of {} cells, not {}", to_string(*this),
                               cells(), blocked.size()));
  }
  Board board = *this;
  board.set_holes(blocked);
  return board.with(rules());
}

void Board::set_holes(const std::vector<bool>& blocked) {
  Holes holes;
  Fingerprint fingerprint;
  fingerprint.add(rows_).add(cols_);
  for (std::size_t first = 0; first < blocked.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      const bool closed =
          first + bit >= blocked.size() || blocked[first + bit] || is_blocked_at(first + bit);
      word |= static_cast<std::uint64_t>(closed) << bit;
    }
    holes.blocked_bits.push_back(word);
    holes.open_before_word.push_back(static_cast<std::int32_t>(holes.open_cells));
    holes.open_cells += std::popcount(~word);
    fingerprint.add(word);
  }
  if (holes.open_cells == 0) {
    throw BadInput("every cell of the board is blocked; leave at least one open");
  }
  holes.fingerprint = fingerprint.value();
  if (holes.open_cells < cells()) holes_ = std::make_shared<const Holes>(std::move(holes));
}

Cell Board::open_cell(std::int64_t index) const {
  if (holes_) {
    const auto& before = holes_->open_before_word;
    const auto word = std::upper_bound(before.begin(), before.end(), index) - before.begin() - 1;
    std::uint64_t open = ~holes_->blocked_bits[word];
    for (std::int64_t skip = index - before[word]; skip > 0; --skip) open &= open - 1;
    index = word * 64 + std::countr_zero(open);
  }
  return cell_at(index);
}

std::vector<Cell> Board::blocked_cells() const {
  std::vector<Cell> blocked;
  for (std::int64_t index = 0; holes_ && index < cells(); ++index) {
    if (is_blocked_at(index)) blocked.push_back(cell_at(index));
  }
  return blocked;
}

bool operator==(const Board& a, const Board& b) {
  if (a.rows_ != b.rows_ || a.cols_ != b.cols_ || a.fingerprint() != b.fingerprint()) return false;
  return a.holes_ == b.holes_ ||
         (a.holes_ && b.holes_ && a.holes_->blocked_bits == b.holes_->blocked_bits);
}

std::string to_string(Cell cell) { return fmt::format("{},{}", cell.row, cell.col); }

std::string to_string(Cell cell, int coordinates) {
  if (coordinates == 1) return std::to_string(cell.row);
  return coordinates == 2 ? to_string(cell) : fmt::format("{},{}", to_string(cell), cell.layer);
}

std::string to_string(const Board& board) {
  if (board.dimensions() == 2) return fmt::format("{}x{}", board.rows(), board.cols());
  return fmt::format("{}x{}x{}", board.rows(), board.cols(), board.layers());
}

}  // namespace knightwalk
