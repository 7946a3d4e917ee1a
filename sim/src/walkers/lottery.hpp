#pragma once

#include <cstdint>
#include <vector>

#include "walkers/plane_map.hpp"

namespace knightwalk {

/// Gives each walker the prize of one of a number of equally likely tickets.
///
/// A walker draws `prize.input_bits` random bits, and draws again while they make a number that no
/// ticket owns. Every ticket owns equally many numbers, so there is no bias at all.
struct Lottery {
  /// Tells the numbers that no ticket owns; empty if there are none.
  std::vector<Plane> headroom;
  PlaneMap prize;
};

/// `tickets` is from 1 to 2^28.
[[nodiscard]] Lottery make_lottery(std::uint32_t tickets, int prize_bits,
                                   const PlaneMap::Function& prize_of_ticket);

}  // namespace knightwalk
