/// Where the piece walks.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/chain.hpp"

namespace knightwalk {

/// Rows and columns count from 0, from the top left.
struct Cell {
  int row = 0;
  int col = 0;
  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// A rectangle of up to kMaxSide cells a side, of which some, but not all, may be blocked. Or a
/// chain, which counts as one column with a row for each state, and takes no notice of the piece.
///
/// Immutable and cheap to copy. It has no "is this cell on the board" test on purpose: the solvers
/// and the simulators each find the edges for themselves, so one mistake cannot hit both.
class Board {
 public:
  /// These throw BadInput for a bad size, or a blocked cell off the board.
  explicit Board(int side = 8) : Board(side, side) {}
  Board(int rows, int cols, const std::vector<Cell>& blocked = {});
  /// `blocked` has an entry for each cell, row by row.
  [[nodiscard]] static Board from_mask(int rows, int cols, const std::vector<bool>& blocked);

  [[nodiscard]] static Board of(Chain chain);
  /// The same rectangle, on which the question is whether one of `targets` is reached before the
  /// piece is lost. Throws BadInput for none, one that is not an open cell, or a chain.
  [[nodiscard]] Board with_targets(std::vector<Cell> targets) const;

  /// Null for a rectangle.
  [[nodiscard]] const Chain* chain() const {
    return rules_ && rules_->chain ? &*rules_->chain : nullptr;
  }
  [[nodiscard]] bool has_targets() const {
    return rules_ && (!rules_->chain || rules_->chain->has_targets());
  }
  /// Of a rectangle, in reading order.
  [[nodiscard]] std::span<const Cell> targets() const {
    return rules_ ? rules_->targets : std::span<const Cell>();
  }
  /// Whether it takes the methods for chains: a chain does, and so does a rectangle with targets.
  [[nodiscard]] bool goes_as_chain() const { return rules_ != nullptr; }
  /// A hash of all but the size; blocked_fingerprint() unless it goes as a chain.
  [[nodiscard]] std::uint64_t fingerprint() const {
    return rules_ ? rules_->fingerprint : blocked_fingerprint();
  }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int cols() const { return cols_; }
  [[nodiscard]] std::int64_t cells() const { return std::int64_t{rows_} * cols_; }
  [[nodiscard]] std::int64_t open_cells() const { return holes_ ? holes_->open_cells : cells(); }
  [[nodiscard]] bool has_blocked_cells() const { return holes_ != nullptr; }

  /// `cell` must lie on the board.
  [[nodiscard]] bool is_blocked(Cell cell) const {
    if (!holes_) return false;
    const auto index = static_cast<std::size_t>(cell.row) * cols_ + cell.col;
    return ((holes_->blocked_bits[index / 64] >> (index % 64)) & 1U) != 0;
  }

  /// The open cells in reading order, for `index` from 0 to open_cells() - 1.
  [[nodiscard]] Cell open_cell(std::int64_t index) const;

  /// The blocked cells in reading order.
  [[nodiscard]] std::vector<Cell> blocked_cells() const;

  /// A hash of the drawing; 0 without holes.
  [[nodiscard]] std::uint64_t blocked_fingerprint() const {
    return holes_ ? holes_->fingerprint : 0;
  }

  friend bool operator==(const Board& a, const Board& b);

 private:
  struct Holes {
    std::vector<std::uint64_t> blocked_bits;
    std::vector<std::int32_t> open_before_word;
    std::int64_t open_cells = 0;
    std::uint64_t fingerprint = 0;
  };

  struct Rules {
    std::optional<Chain> chain;
    std::vector<Cell> targets;
    std::uint64_t fingerprint = 0;
  };

  void set_holes(const std::vector<bool>& blocked);

  int rows_;
  int cols_;
  std::shared_ptr<const Holes> holes_;
  std::shared_ptr<const Rules> rules_;
};

/// "3,4".
[[nodiscard]] std::string to_string(Cell cell);
/// "5x8", rows first, or "chain of 41 states".
[[nodiscard]] std::string to_string(const Board& board);

}  // namespace knightwalk
