#include "sim/src/sliced/plane_map.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

namespace knightwalk::sim_detail {
namespace {

constexpr int kMostTabulatedBits = 16;

/// False if the circuit would be too large.
bool build_circuit(const std::vector<std::uint32_t>& table, PlaneMap& map) {
  // A row for each output. Each round decides the lowest input bit that is left, and so halves
  // them.
  std::vector<std::uint16_t> wires;
  wires.reserve(map.outputs.size() * table.size());
  for (std::size_t output = 0; output < map.outputs.size(); ++output) {
    for (const std::uint32_t value : table) wires.push_back((value >> output) & 1U);
  }
  for (int input = 0; input < map.input_bits; ++input) {
    std::map<std::pair<int, int>, std::uint16_t> known;
    const auto wire_for = [&](std::uint16_t if_clear, std::uint16_t if_set) {
      if (if_clear == if_set) return if_set;
      const auto entry =
          known.try_emplace({if_clear, if_set}, PlaneMap::kFirstWire + map.gates.size());
      if (entry.second) map.gates.push_back({static_cast<std::uint32_t>(input), if_clear, if_set});
      return entry.first->second;
    };
    for (std::size_t i = 0; i < wires.size() / 2; ++i) {
      wires[i] = wire_for(wires[2 * i], wires[2 * i + 1]);
      if (map.gates.size() > PlaneMap::kMostGates) return false;
    }
    wires.resize(wires.size() / 2);
  }
  map.outputs = std::move(wires);
  return true;
}

template <class Function>
void use_look_up(Function function, PlaneMap& map) {
  map.gates.clear();
  std::iota(map.outputs.begin(), map.outputs.end(), PlaneMap::kFirstWire);
  map.look_up = [of = std::move(function)](Plane* planes) {
    for (int plane = 0; plane < PlaneMap::kNumberBits; ++plane) {
      for (std::uint64_t& word : planes[plane].words) {
        word = of(static_cast<std::uint32_t>(word)) |
               std::uint64_t{of(static_cast<std::uint32_t>(word >> 32U))} << 32U;
      }
    }
  };
}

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

PlaneMap make_plane_map(int input_bits, int output_bits, const PlaneMap::Function& function) {
  PlaneMap map;
  map.input_bits = input_bits;
  map.outputs.resize(output_bits);
  if (input_bits > kMostTabulatedBits) {
    use_look_up(function, map);
    return map;
  }
  std::vector<std::uint32_t> table(std::size_t{1} << input_bits);
  for (std::uint32_t number = 0; number < table.size(); ++number) table[number] = function(number);
  if (!build_circuit(table, map)) {
    use_look_up([values = std::move(table)](std::uint32_t number) { return values[number]; }, map);
  }
  return map;
}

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
