#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/src/walkers/plane.hpp"

namespace knightwalk::sim_detail {

/// Any function between numbers of up to 32 bits, prepared for applying to a whole pack.
///
/// A simple one becomes a circuit of selections (its binary decision diagram), each of which serves
/// 512 walkers. For any other, the planes are transposed and each walker's number is looked up.
/// Either way the work is done on *wires*, an array of planes.
struct PlaneMap {
  using Function = std::function<std::uint32_t(std::uint32_t)>;

  /// Wires 0 and 1 are all clear and all set. Gate i writes wire kFirstWire + i.
  static constexpr std::uint16_t kFirstWire = 2;
  /// Beyond this, looking up is quicker.
  static constexpr std::size_t kMostGates = 500;
  static constexpr std::size_t kWires = kFirstWire + kMostGates;
  static constexpr int kNumberBits = 32;

  struct Gate {
    std::uint16_t if_clear;
    std::uint16_t if_set;
  };

  int input_bits = 0;
  /// The wire that holds each bit of the result, lowest first.
  std::vector<std::uint16_t> outputs;
  /// In the order of the input bits that they choose by, so that neighbours never wait for each
  /// other.
  std::vector<Gate> gates;
  std::vector<std::uint16_t> gates_of_bit;
  /// Empty for a circuit. Maps, in place, both halves of each word of kNumberBits planes.
  std::function<void(Plane*)> look_up;
};

/// `function` must take every number of `input_bits` bits, since a lost walker may hold any.
[[nodiscard]] PlaneMap make_plane_map(int input_bits, int output_bits,
                                      const PlaneMap::Function& function);

}  // namespace knightwalk::sim_detail
