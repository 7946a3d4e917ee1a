#pragma once

#include <optional>
#include <vector>

#include "knightwalk/model/board.hpp"
#include "sim/src/walkers/plane_map.hpp"

namespace knightwalk::sim_detail {

/// Tells which walkers stand on a blocked cell. How it finds them changes no walker's fate.
///
/// Where the exact map is slow, a small circuit on the high bits of the position first picks the
/// walkers whose square tile holds a hole, and only those are looked up.
struct HoleMap {
  HoleMap(const Board& given, int col_bits, int row_bits);

  /// A bit of the position in which all holes agree.
  struct SharedBit {
    /// Set where the holes' bit is clear.
    Plane opposite;
    std::size_t plane;
  };

  Board board;
  /// If the holes lie close together, these rule out most packs before any circuit is run.
  std::vector<SharedBit> shared_bits;
  /// From a position to one bit.
  PlaneMap exact;
  /// From the column and the row, each without its lowest `tile_bits`, to one bit.
  std::optional<PlaneMap> tiles;
  int tile_bits = 0;
};

}  // namespace knightwalk::sim_detail
