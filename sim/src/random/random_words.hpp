/// The fast generator of the scalar kernels.
#pragma once

#include <hwy/base.h>

#include <array>
#include <bit>
#include <boost/random/uniform_int_distribution.hpp>
#include <cstdint>

#include "knightwalk/sim/stream.hpp"

namespace knightwalk::sim_detail {

/// Blackman and Vigna's xoshiro256++, seeded from a block's stream, which is several times slower.
class RandomWords {
 public:
  explicit RandomWords(const StreamKey& key, std::uint64_t index = 0) {
    Stream stream(key, index);
    for (std::uint64_t& word : state_) word = stream();
  }

  /// Any call that is not inlined, even a rare one, keeps the state out of registers.
  [[gnu::always_inline]] std::uint64_t next() {
    const std::uint64_t result = std::rotl(state_[0] + state_[3], 23) + state_[0];
    const std::uint64_t shifted = state_[1] << 17U;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = std::rotl(state_[3], 45);
    return result;
  }

  /// Strictly between 0 and 1, from the top 52 bits of `word`.
  [[nodiscard]] static double fraction_of(std::uint64_t word) {
    return (static_cast<double>(static_cast<std::int64_t>(word >> 12U)) + 0.5) * 0x1p-52;
  }
  [[gnu::always_inline]] double fraction() { return fraction_of(next()); }

  /// From 0 to `count` - 1. No chance is off by more than 2^-64.
  std::uint64_t below(std::uint64_t count) {
    std::uint64_t high = 0;
    hwy::Mul128(next(), count, &high);
    return high;
  }

 private:
  std::array<std::uint64_t, 4> state_{};
};

/// Draws from 0 to `count` - 1 straight from a stream. Boost's distributions, unlike the standard
/// library's, give the same numbers everywhere.
struct StreamDraws {
  Stream stream;

  std::int64_t operator()(std::int64_t count) {
    return boost::random::uniform_int_distribution<std::int64_t>(0, count - 1)(stream);
  }
};

}  // namespace knightwalk::sim_detail
