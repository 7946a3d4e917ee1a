#pragma once

#include <cmath>
#include <cstdint>

#include "counts/half_normal.hpp"

namespace knightwalk {

/// Binomial draws for up to 1e18 trials, the same on every machine.
///
/// They come from rejection methods, so they are exact but for the rounding of doubles. Each is a
/// whole offset from the whole mode, which keeps the low bits that Boost's loses above 2^53.
class Binomial {
 public:
  explicit Binomial(const StreamKey& key) : random_(key) {}

  /// How many of `trials` win, each with the chance `part` / `whole`. 0 < part < whole < 2^31.
  std::uint64_t operator()(std::uint64_t trials, std::uint64_t part, std::uint64_t whole) {
    if (2 * part == whole) return trials < kFewestForNormal ? by_coins(trials) : by_normal(trials);
    if (2 * part < whole) return below_half(trials, part, whole);
    return trials - below_half(trials, whole - part, whole);
  }

 private:
  /// The bounds in by_normal() hold from a standard deviation of 8.
  static constexpr std::uint64_t kFewestForNormal = 256;

  /// Fair trials, of which an even number is an odd number and one coin.
  ///
  /// For 2m - 1 trials, the chance of lying k beyond either mode is at most exp(-k (k + 1) / m) of
  /// the mode's. With sigma^2 = m / 2, a normal curve that is wider by 1/4 and higher by 0.3 /
  /// sigma covers that, and up to z = 4 it wastes under 8 / sigma.
  std::uint64_t by_normal(std::uint64_t trials) {
    const std::uint64_t mode = (trials + 1) / 2;
    const double sigma = std::sqrt(static_cast<double>(static_cast<std::int64_t>(mode)) / 2);
    while (true) {
      const double z = (*half_normal_)(random_);
      const std::uint64_t word = random_.next();
      const auto beyond = static_cast<std::int64_t>(z * (sigma + 0.25));
      const double luck = RandomWords::fraction_of(word);
      if ((z < 4 && luck * sigma > 8) || is_kept(mode, beyond, z * z / 2 - 0.3 / sigma, luck)) {
        const std::uint64_t downwards = 0 - ((word >> 1U) & 1U);
        return mode + (beyond ^ downwards) + (word & ~trials & 1U);
      }
    }
  }

  static bool is_kept(std::uint64_t mode, std::int64_t beyond, double log_scale, double luck);
  std::uint64_t by_coins(std::uint64_t trials);
  std::uint64_t below_half(std::uint64_t trials, std::uint64_t part, std::uint64_t whole);
  std::uint64_t by_gaps(std::uint64_t trials, double p);

  RandomWords random_;
  const HalfNormal* half_normal_ = &HalfNormal::shared();
};

}  // namespace knightwalk
