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
  /// From the column and the row, each without its lowest `tile_bits`, to one bit.
  std::optional<PlaneMap> tiles;
  int tile_bits = 0;
};

}  // namespace knightwalk::sim_detail
