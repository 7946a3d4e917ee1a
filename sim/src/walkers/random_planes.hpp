#pragma once

#include <array>

#include "knightwalk/sim/stream.hpp"
#include "sim/src/walkers/plane.hpp"

namespace knightwalk::sim_detail {

/// A supply of random bits. It is refilled in bulk, by the kernels.
struct RandomPlanes {
  /// A xoshiro256++ generator for each word of a plane.
  using Generators = std::array<Plane, 4>;

  static constexpr std::size_t kPlanes = 96;

  /// Each generator is seeded from a stream of its own. A block may hold several groups of walks.
  void seed(const StreamKey& key, std::uint64_t group = 0) {
    std::uint64_t index = group * generators.size() * kPlaneWords;
    for (Generators& state : generators) {
      for (std::size_t word = 0; word < kPlaneWords; ++word) {
        Stream stream(key, index++);
        for (Plane& plane : state) plane.words[word] = stream();
      }
    }
    used = kPlanes;
  }

  /// They take turns, for one alone would keep the processor waiting on its own results.
  std::array<Generators, 3> generators{};
  std::array<Plane, kPlanes> planes{};
  std::size_t used = kPlanes;
  /// For the moves of up to four packs, where a refill falls among them.
  std::array<Plane, 12> joined{};
};

}  // namespace knightwalk::sim_detail
