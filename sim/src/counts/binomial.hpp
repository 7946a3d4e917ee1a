#pragma once

#include <cstdint>
#include <span>

#include "sim/src/counts/half_normal.hpp"

namespace knightwalk::sim_detail {

struct ExactProduct {
  std::uint64_t whole;
  double fraction;
};

/// For a chance from 0 to 1/2. A double would lose the low bits of a large count.
[[nodiscard]] ExactProduct exact_product(std::uint64_t count, double chance);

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

  /// The same for any chance above 0, up to 1/2.
  std::uint64_t with_chance(std::uint64_t trials, double chance);

 private:
  /// `centre` is the mean less the mode, plus 1/2. `slope()` is the logarithm of
  /// p (trials - mode + 1) / ((1 - p) (mode + 1)).
  template <class Slope>
  std::uint64_t by_rejection(std::uint64_t trials, double p, std::uint64_t mode, double centre,
                             Slope slope);
  std::uint64_t below_half(std::uint64_t trials, std::uint64_t part, std::uint64_t whole);
  std::uint64_t by_gaps(std::uint64_t trials, double p);

  RandomWords random_;
  const HalfNormal* half_normal_ = &HalfNormal::shared();
};

}  // namespace knightwalk::sim_detail
