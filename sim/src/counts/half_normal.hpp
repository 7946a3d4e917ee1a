#pragma once

#include <array>
#include <optional>

#include "sim/src/counts/random_words.hpp"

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

}  // namespace knightwalk::sim_detail
