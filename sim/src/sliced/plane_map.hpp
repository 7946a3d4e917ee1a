/// Walkers are bit-sliced: a *plane* holds one bit of each of 512 walkers, and a *pack* is the
/// planes of those walkers. The width is fixed whatever the machine's vectors are, so that every
/// instruction set gives each walker the same random bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace knightwalk::sim_detail {

inline constexpr std::size_t kPlaneWords = 8;
inline constexpr std::size_t kPackWalks = 64 * kPlaneWords;

struct alignas(64) Plane {
  std::array<std::uint64_t, kPlaneWords> words;
};

/// The same bit for every walker.
[[nodiscard]] inline Plane filled(bool bit) {
  Plane plane{};
  plane.words.fill(bit ? ~std::uint64_t{0} : 0);
  return plane;
}

/// The planes, lowest first, of the `bits`-bit number that makes x + number carry if x > `most`.
[[nodiscard]] inline std::vector<Plane> headroom_above(std::uint32_t most, int bits) {
  std::vector<Plane> planes;
  planes.reserve(bits);
  for (int bit = 0; bit < bits; ++bit) planes.push_back(filled(((most >> bit) & 1U) == 0));
  return planes;
}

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
    /// The input bit that chooses between the two wires.
    std::uint32_t input;
    std::uint16_t if_clear;
    std::uint16_t if_set;
  };

  int input_bits = 0;
  /// The wire that holds each bit of the result, lowest first.
  std::vector<std::uint16_t> outputs;
  /// In the order of the input bits that they choose by, so that neighbours never wait for each
  /// other.
  std::vector<Gate> gates;
  /// Empty for a circuit. Maps, in place, both halves of each word of kNumberBits planes.
  std::function<void(Plane*)> look_up;
};

/// `function` must take every number of `input_bits` bits, since a lost walker may hold any.
[[nodiscard]] PlaneMap make_plane_map(int input_bits, int output_bits,
                                      const PlaneMap::Function& function);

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
