/// Walkers are bit-sliced: a *plane* holds one bit of each of 512 walkers, and a *pack* is the
/// planes of those walkers. The width is fixed whatever the machine's vectors are, so that every
/// instruction set gives each walker the same random bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

}  // namespace knightwalk::sim_detail
