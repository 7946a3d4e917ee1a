#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"
#include "walkers/lottery.hpp"

namespace knightwalk {

/// One coordinate, as an unsigned number.
struct Axis {
  int bits = 0;
  /// Tells the coordinates that fit the bits, but lie past the board's edge.
  std::vector<Plane> headroom;
};

/// A board and a piece, in the form that the kernels read.
struct Plan {
  static constexpr int kFewestKnightBits = 2;
  static constexpr int kMostBits = 14;

  Plan(const Board& board, const Moves& piece);

  /// The column in the low bits, and the row above it.
  [[nodiscard]] std::uint32_t position(Cell cell) const;
  [[nodiscard]] int position_bits() const { return cols.bits + rows.bits; }

  /// A knight on a board without holes has its own kernel, in which both axes have equal bits.
  bool plain_knight;
  Axis cols;
  Axis rows;
  /// Whether every position is a cell of the board.
  bool fills_bits;
  /// The column offset and then the row offset, each in two's complement with one bit more than its
  /// axis. Not for the plain knight.
  Lottery moves;
  /// From a position to one bit.
  std::optional<PlaneMap> blocked;
};

/// Its prize is the position of an open cell.
[[nodiscard]] Lottery uniform_start_lottery(const Board& board, const Plan& plan);

}  // namespace knightwalk
