/// A plain board and its piece, prepared for the bit-sliced kernels.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "knightwalk/model/board.hpp"
#include "knightwalk/model/moves.hpp"
#include "sim/src/sliced/plane_map.hpp"

namespace knightwalk::sim_detail {

/// Tells which walkers stand on a blocked cell. How it finds them changes no walker's fate.
///
/// Where the exact map is slow, a small circuit on the high bits of the position first picks the
/// walkers whose square tile holds a hole, and only those are looked up.
struct HoleMap {
  /// The steps that a knight takes at a time, before it looks for the holes that it met.
  static constexpr int kDashSteps = 8;

  HoleMap(const Board& given, int col_bits, int row_bits, bool is_knight);

  /// Bits of the position in which all holes agree, as the offsets of their planes in a pack.
  struct SharedBits {
    std::vector<std::size_t> set;
    std::vector<std::size_t> clear;
  };

  Board board;
  /// If the holes lie close together, these rule out most packs before any circuit is run. The high
  /// bits come first, for they are often enough.
  std::vector<SharedBits> shared_bits;
  /// From a position to one bit.
  PlaneMap exact;
  /// Circuits of the same kind, for the tiles that hold a hole; and if dashes pay, for those within
  /// half a dash of one.
  std::optional<PlaneMap> tiles;
  std::optional<PlaneMap> surroundings;
  /// With more of a pack's walkers in the surroundings, single steps are quicker than a dash.
  std::uint64_t most_retraced = 0;
};

/// One coordinate, as an unsigned number.
struct CoordinatePlan {
  int bits = 0;
  /// Adding this to a coordinate carries if that lies past the board's edge.
  std::vector<Plane> headroom;

  /// A knight that has just left the board stands at -2, -1, the side, or one more, which a few
  /// bits tell from every cell. Going up the bits, it is off while it has each needed one, or the
  /// one that is enough to make up for those below.
  unsigned needed_bits = 0;
  unsigned enough_bit = 0;
};

/// A board and a piece, in the form that the kernels read.
struct BoardPlan {
  static constexpr int kMostBits = 14;

  BoardPlan(const Board& board, const Moves& piece);

  /// The column in the low bits, and the row above it.
  [[nodiscard]] std::uint32_t position(Cell cell) const;
  [[nodiscard]] int position_bits() const { return cols.bits + rows.bits; }
  /// Whether the kernel takes several steps at a time, which are then cheap.
  [[nodiscard]] bool takes_runs() const { return is_knight && (!holes || holes->surroundings); }

  bool is_knight;
  CoordinatePlan cols;
  CoordinatePlan rows;
  /// The column offset and then the row offset, each in two's complement with one bit more than its
  /// axis. Not for the knight.
  MoveSampler moves;
  std::optional<HoleMap> holes;
};

/// Where the cell lies once the board is turned half round.
[[nodiscard]] inline Cell turned(const Board& board, Cell cell) {
  return {board.rows() - 1 - cell.row, board.cols() - 1 - cell.col};
}

/// Its outcome is the position of an open cell, before or after such a turn.
[[nodiscard]] MoveSampler uniform_start_sampler(const Board& board, const BoardPlan& plan,
                                                bool is_turned = false);

}  // namespace knightwalk::sim_detail
