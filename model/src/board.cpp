#include "knightwalk/model/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/src/fingerprint.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

using namespace base_detail;

Board::Board(int rows, int cols, const std::vector<Cell>& blocked) : rows_(rows), cols_(cols) {
  if (std::min(rows, cols) < 1 || std::max(rows, cols) > kMaxSide) {
    throw BadInput(fmt::format("a board cannot be {}x{}; give each side 1 to {} cells", rows, cols,
                               grouped(kMaxSide)));
  }
  if (blocked.empty()) return;
  std::vector<bool> mask(cells());
  for (const Cell cell : blocked) {
    if (cell.row < 0 || cell.row >= rows || cell.col < 0 || cell.col >= cols) {
      throw BadInput(fmt::format(
          "blocked cell {} is off the {}x{} board; rows and columns count from 0, up to {},{}",
          to_string(cell), rows, cols, rows - 1, cols - 1));
    }
    mask[static_cast<std::size_t>(cell.row) * cols + cell.col] = true;
  }
  set_holes(mask);
}

Board Board::from_mask(int rows, int cols, const std::vector<bool>& blocked) {
  Board board(rows, cols);
  if (std::ssize(blocked) != board.cells()) {
    throw BadInput(fmt::format("a {} board needs a mask of {} cells, not {}", to_string(board),
                               board.cells(), blocked.size()));
  }
  board.set_holes(blocked);
  return board;
}

Board Board::of(Chain chain) {
  Board board(1);
  board.rows_ = static_cast<int>(chain.states());
  const std::uint64_t fingerprint = chain.fingerprint();
  board.rules_ = std::make_shared<const Rules>(Rules{std::move(chain), {}, fingerprint});
  return board;
}

Board Board::with_targets(std::vector<Cell> targets) const {
  if (chain() != nullptr) throw BadInput("a chain's targets are states; call Chain::with_ends()");
  if (targets.empty()) throw BadInput("no target is given; write cells, as in \"3,0 3,2\"");
  std::sort(targets.begin(), targets.end());
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  Fingerprint hash;
  hash.add(blocked_fingerprint());
  for (const Cell cell : targets) {
    if (cell.row < 0 || cell.row >= rows_ || cell.col < 0 || cell.col >= cols_ ||
        is_blocked(cell)) {
      throw BadInput(
          fmt::format("target {} is no open cell of the {} board; rows and columns count from 0",
                      to_string(cell), to_string(*this)));
    }
    hash.add(cell.row).add(cell.col);
  }
  Board board = *this;
  board.rules_ = std::make_shared<const Rules>(Rules{{}, std::move(targets), hash.value()});
  return board;
}

void Board::set_holes(const std::vector<bool>& blocked) {
  Holes holes;
  Fingerprint fingerprint;
  fingerprint.add(rows_).add(cols_);
  for (std::size_t first = 0; first < blocked.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      const bool closed = first + bit >= blocked.size() || blocked[first + bit];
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
  return {static_cast<int>(index) / cols_, static_cast<int>(index) % cols_};
}

std::vector<Cell> Board::blocked_cells() const {
  std::vector<Cell> blocked;
  for (int row = 0; holes_ && row < rows_; ++row) {
    for (int col = 0; col < cols_; ++col) {
      if (is_blocked({row, col})) blocked.push_back({row, col});
    }
  }
  return blocked;
}

bool operator==(const Board& a, const Board& b) {
  if (a.rows_ != b.rows_ || a.cols_ != b.cols_ || a.fingerprint() != b.fingerprint()) return false;
  return a.holes_ == b.holes_ ||
         (a.holes_ && b.holes_ && a.holes_->blocked_bits == b.holes_->blocked_bits);
}

std::string to_string(Cell cell) { return fmt::format("{},{}", cell.row, cell.col); }

std::string to_string(const Board& board) {
  if (board.chain() != nullptr) return "chain of " + counted(board.rows(), "state");
  return fmt::format("{}x{}", board.rows(), board.cols());
}

}  // namespace knightwalk
