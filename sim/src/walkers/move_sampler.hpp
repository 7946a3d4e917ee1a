#pragma once

#include <cstdint>
#include <vector>

#include "sim/src/walkers/plane_map.hpp"

namespace knightwalk::sim_detail {

/// Samples one of several equally likely draws for each walker, and maps it to an outcome.
///
/// It is rejection sampling on `outcome.input_bits` random bits. Every draw stands for equally many
/// of their values, and the values that are left over are rejected, so there is no bias at all.
struct MoveSampler {
  /// Adding this to a rejected value carries. It is empty if no value is rejected.
  std::vector<Plane> headroom;
  PlaneMap outcome;
};

/// `draws` is from 1 to 2^28.
[[nodiscard]] MoveSampler make_sampler(std::uint32_t draws, int outcome_bits,
                                       const PlaneMap::Function& outcome_of_draw);

}  // namespace knightwalk::sim_detail
