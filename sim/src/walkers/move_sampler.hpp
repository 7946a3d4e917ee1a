#pragma once

#include <cstdint>
#include <vector>

#include "sim/src/walkers/plane_map.hpp"

namespace knightwalk::sim_detail {

/// Gives each walker the outcome of one of a number of equally likely draws.
///
/// A walker draws `outcome.input_bits` random bits, and draws again while they make a number that
/// no draw owns. Every draw owns equally many numbers, so there is no bias at all.
struct MoveSampler {
  /// Tells the numbers that no draw owns; empty if there are none.
  std::vector<Plane> headroom;
  PlaneMap outcome;
};

/// `draws` is from 1 to 2^28.
[[nodiscard]] MoveSampler make_sampler(std::uint32_t draws, int outcome_bits,
                                       const PlaneMap::Function& outcome_of_draw);

}  // namespace knightwalk::sim_detail
