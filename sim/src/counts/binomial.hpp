#pragma once

#include <cstdint>
#include <span>

#include "sim/src/counts/half_normal.hpp"

namespace knightwalk::sim_detail {

/// Binomial draws for up to 1e18 trials, the same on every machine.
///
/// They come from rejection methods, so they are exact but for the rounding of doubles. Each is a
/// whole offset from the whole mode, which keeps the low bits that Boost's loses above 2^53.
class Binomial {
 public:
  explicit Binomial(const StreamKey& key, std::uint64_t index = 0) : random_(key, index) {}

  /// How many of `trials` win, each with the chance `part` / `whole`. 0 < part < whole < 2^31.
  std::uint64_t operator()(std::uint64_t trials, std::uint64_t part, std::uint64_t whole);

  /// The same for several counts: leaves the winners in `trials`, and puts the rest in `losers`.
  void split(std::span<std::uint64_t> trials, std::span<std::uint64_t> losers, std::uint64_t part,
             std::uint64_t whole);

 private:
  std::uint64_t below_half(std::uint64_t trials, std::uint64_t part, std::uint64_t whole);
  std::uint64_t by_gaps(std::uint64_t trials, double p);

  RandomWords random_;
  const HalfNormal* half_normal_ = &HalfNormal::shared();
};

}  // namespace knightwalk::sim_detail
