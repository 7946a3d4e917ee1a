/// Where the piece walks.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/lattice.hpp"

namespace knightwalk {

/// Rows and columns count from 0, from the top left. Only a board of three dimensions has more
/// layers than layer 0.
struct Cell {
  int row = 0;
  int col = 0;
  int layer = 0;
  friend auto operator<=>(const Cell&, const Cell&) = default;
};

/// "3,4".
[[nodiscard]] std::string to_string(Cell cell);
/// "3", "3,4" or "3,4,5".
[[nodiscard]] std::string to_string(Cell cell, int coordinates);

/// A rectangle or a box of up to kMaxSide cells a side and kMaxCells in all, of which some, but not
/// all, may be blocked.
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

  /// In three dimensions. It takes starts and moves of three coordinates.
  [[nodiscard]] static Board box(int rows, int cols, int layers);

  /// These give a board like this one, and throw BadInput for a cell off the board.
  ///
  /// With those cells blocked as well. A mask has an entry for each cell, in reading order.
  [[nodiscard]] Board with_blocked(const std::vector<Cell>& blocked) const;
  [[nodiscard]] Board with_mask(const std::vector<bool>& blocked) const;
  /// The question becomes whether one of `targets` is reached before the piece is lost. There must
  /// be some, on open cells.
  [[nodiscard]] Board with_targets(std::vector<Cell> targets) const;
  /// Block the cells first, for the rule for walls is dropped where there are none.
  [[nodiscard]] Board with_rules(Lattice lattice) const;

  [[nodiscard]] bool has_targets() const { return !targets().empty(); }
  /// In reading order.
  [[nodiscard]] std::span<const Cell> targets() const {
    return rules_ ? rules_->targets : std::span<const Cell>();
  }
  [[nodiscard]] const Lattice& lattice() const;
  /// The lattice's hazards, and the traps of one layout. Each takes its toll independently.
  [[nodiscard]] std::span<const std::shared_ptr<const Hazards>> hazards() const {
    return rules_ ? rules_->hazards : std::span<const std::shared_ptr<const Hazards>>();
  }
  /// 1 on a lattice without conductances. `index` is not checked.
  [[nodiscard]] double conductance_at(std::int64_t index) const {
    return rules_ && rules_->lattice.conductances ? rules_->lattice.conductances->values()[index]
                                                  : 1;
  }
  /// Whether it is a rectangle, perhaps with blocked cells, that has no lattice rules or targets.
  /// The fastest kernels need that.
  [[nodiscard]] bool is_plain() const { return rules_ == nullptr; }
  /// A hash of all but the rows and columns; for a plain board, blocked_fingerprint().
  [[nodiscard]] std::uint64_t fingerprint() const {
    return rules_ ? rules_->fingerprint : blocked_fingerprint();
  }

  /// 2 or 3.
  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int cols() const { return cols_; }
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] std::int64_t cells() const { return std::int64_t{rows_} * cols_ * layers_; }
  [[nodiscard]] std::int64_t open_cells() const { return holes_ ? holes_->open_cells : cells(); }
  [[nodiscard]] bool has_blocked_cells() const { return holes_ != nullptr; }

  /// Reading order numbers the cells from 0, and the last coordinate changes fastest. In these
  /// functions the cell must lie on the board.
  [[nodiscard]] std::int64_t index_of(Cell cell) const {
    return (std::int64_t{cell.row} * cols_ + cell.col) * layers_ + cell.layer;
  }
  [[nodiscard]] Cell cell_at(std::int64_t index) const {
    const int place = static_cast<int>(index) / layers_;
    return {place / cols_, place % cols_, static_cast<int>(index) % layers_};
  }
  [[nodiscard]] bool is_blocked(Cell cell) const { return is_blocked_at(index_of(cell)); }
  [[nodiscard]] bool is_blocked_at(std::size_t index) const {
    return holes_ && ((holes_->blocked_bits[index / 64] >> (index % 64)) & 1U) != 0;
  }
  [[nodiscard]] bool is_target(Cell cell) const;
  /// Throws BadInput, which calls the cell `what`, for input that names a cell off the board.
  void require_on_board(Cell cell, std::string_view what) const;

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
    std::vector<Cell> targets{};
    Lattice lattice{};
    std::vector<std::shared_ptr<const Hazards>> hazards{};
    std::uint64_t fingerprint = 0;
  };

  void set_holes(const std::vector<bool>& blocked);
  /// A copy, to change and hand to with().
  [[nodiscard]] Rules rules() const;
  [[nodiscard]] Board with(Rules rules) const;

  int rows_;
  int cols_;
  int layers_ = 1;
  int dimensions_ = 2;
  std::shared_ptr<const Holes> holes_;
  std::shared_ptr<const Rules> rules_;
};

/// "5x8", rows first; or "4x5x6".
[[nodiscard]] std::string to_string(const Board& board);

}  // namespace knightwalk
