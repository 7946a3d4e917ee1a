#include "sim/src/walkers/move_sampler.hpp"

#include <algorithm>
#include <bit>

namespace knightwalk::sim_detail {
namespace {

/// About how many random planes it takes until every walker of a pack has an accepted value.
int planes_drawn(std::uint32_t draws, int bits) {
  const std::uint32_t numbers = 1U << bits;
  const std::uint32_t rejected = numbers % draws;
  int planes = 0;
  for (std::uint64_t waiting = 2 * kPackWalks; waiting > 0;
       waiting = waiting * rejected / numbers) {
    planes += bits;
  }
  return planes;
}

/// A few more bits can save rounds: for 5 draws, 3 bits accept 5 of 8 values, and 4 bits 15 of 16.
int cheapest_bits(std::uint32_t draws) {
  const auto fewest = static_cast<int>(std::bit_width(draws - 1));
  int best = fewest;
  for (int bits = fewest + 1; bits <= fewest + 3; ++bits) {
    if (planes_drawn(draws, bits) < planes_drawn(draws, best)) best = bits;
  }
  return best;
}

}  // namespace

MoveSampler make_sampler(std::uint32_t draws, int outcome_bits,
                         const PlaneMap::Function& outcome_of_draw) {
  const int bits = cheapest_bits(draws);
  const std::uint32_t numbers = 1U << bits;
  const std::uint32_t per_draw = numbers / draws;
  MoveSampler sampler;
  if (per_draw * draws < numbers) sampler.headroom = headroom_above(per_draw * draws - 1, bits);
  sampler.outcome = make_plane_map(bits, outcome_bits, [=](std::uint32_t number) {
    return outcome_of_draw(std::min(number / per_draw, draws - 1));
  });
  return sampler;
}

}  // namespace knightwalk::sim_detail
