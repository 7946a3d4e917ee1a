/// Splitters, which divide a count of walkers in two: at random, or as evenly as they can.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sim/src/random/random_words.hpp"

namespace knightwalk::sim_detail {

/// The size of a standard normal variable, by Marsaglia and Tsang's ziggurat. Boost's calls the
/// system's exp, so it could differ between machines.
class HalfNormal {
 public:
  /// The layers are computed once.
  [[nodiscard]] static const HalfNormal& shared();

  double operator()(RandomWords& random) const {
    while (true) {
      const std::uint64_t word = random.next();
      const std::size_t layer = word % kLayers;
      const double x = RandomWords::fraction_of(word) * width_[layer];
      if (x < width_[layer + 1]) return x;
      RandomWords copy = random;  // Lets the original stay in registers.
      const std::optional<double> kept = on_the_rim(layer, x, copy);
      random = copy;
      if (kept) return *kept;
    }
  }

 private:
  static constexpr std::size_t kLayers = 1024;

  HalfNormal();
  std::optional<double> on_the_rim(std::size_t layer, double x, RandomWords& random) const;

  /// Layers of equal area cover exp(-x^2 / 2). The lowest stands for the tail as well.
  std::array<double, kLayers + 1> width_{};
  std::array<double, kLayers + 1> floor_{};
};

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

/// In place of Binomial: its mean, rounded up or down with the chances that keep it unbiased.
class RandomRounding {
 public:
  explicit RandomRounding(const StreamKey& key) : random_(key) {}

  std::uint64_t operator()(std::uint64_t walkers, std::uint64_t part, std::uint64_t whole) {
    return walkers / whole * part + (walkers % whole * part + random_.below(whole)) / whole;
  }

  void split(std::span<std::uint64_t> walkers, std::span<std::uint64_t> rest, std::uint64_t part,
             std::uint64_t whole) {
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      const std::uint64_t all = walkers[i];
      walkers[i] = (*this)(all, part, whole);
      rest[i] = all - walkers[i];
    }
  }

  std::uint64_t with_chance(std::uint64_t walkers, double chance) {
    const ExactProduct mean = exact_product(walkers, chance);
    return mean.whole + (random_.fraction() < mean.fraction ? 1 : 0);
  }

 private:
  RandomWords random_;
};

/// Puts each walker on any of `places` places from `first` on, and calls `land(place, count)`.
template <class Splitter, class Land>
void scatter(std::int64_t first, std::int64_t places, std::uint64_t walkers, Splitter& splitter,
             const Land& land) {
  if (walkers == 0) return;
  if (places == 1) return land(first, walkers);
  const std::int64_t half = places / 2;
  const std::uint64_t in_half = splitter(walkers, half, places);
  scatter(first, half, in_half, splitter, land);
  scatter(first + half, places - half, walkers - in_half, splitter, land);
}

}  // namespace knightwalk::sim_detail
