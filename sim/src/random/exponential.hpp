/// Holding times, and the generator that each timed walker carries with it.
#pragma once

#include <array>
#include <cstdint>

#include "knightwalk/base/portable_math.hpp"
#include "sim/src/random/random_words.hpp"

namespace knightwalk::sim_detail {

/// Steele, Lea and Flood's SplitMix64, whose state is one word.
struct SplitMix {
  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15;
  static constexpr std::uint64_t kFirstFactor = 0xBF58476D1CE4E5B9;
  static constexpr std::uint64_t kSecondFactor = 0x94D049BB133111EB;

  [[gnu::always_inline]] std::uint64_t next() {
    std::uint64_t word = state += kStride;
    word = (word ^ word >> 30U) * kFirstFactor;
    word = (word ^ word >> 27U) * kSecondFactor;
    return word ^ word >> 31U;
  }
  [[gnu::always_inline]] double fraction() { return RandomWords::fraction_of(next()); }

  std::uint64_t state = 0;
};

/// An exponential variable of mean 1, by Marsaglia and Tsang's ziggurat.
class Exponential {
 public:
  static constexpr std::size_t kLayers = 1024;

  /// The layers are computed once.
  [[nodiscard]] static const Exponential& shared() {
    static const Exponential layers;
    return layers;
  }

  [[gnu::always_inline]] double operator()(SplitMix& random) const {
    const std::uint64_t word = random.next();
    const std::size_t layer = word % kLayers;
    const double x = RandomWords::fraction_of(word) * width_[layer];
    if (x < width_[layer + 1]) [[likely]]
      return x;
    SplitMix copy = random;  // Lets the original stay in a register.
    const double kept = on_the_rim(layer, x, copy);
    random = copy;
    return kept;
  }

  /// A draw stands if it is within the width of the layer above its own.
  [[nodiscard]] const double* widths() const { return width_.data(); }

 private:
  Exponential() {
    // The one choice for which the last layer ends at the top of the curve.
    constexpr double kTailFrom = 9.256164544265543;
    constexpr double kHeightAtTail = 9.552098997961006e-05;
    constexpr double kLayerArea = (kTailFrom + 1) * kHeightAtTail;
    width_ = {kTailFrom + 1, kTailFrom};
    floor_ = {0, kHeightAtTail};
    for (std::size_t layer = 2; layer < kLayers; ++layer) {
      floor_[layer] = floor_[layer - 1] + kLayerArea / width_[layer - 1];
      width_[layer] = -portable_log(floor_[layer]);
    }
    floor_[kLayers] = 1;
  }

  [[gnu::noinline]] double on_the_rim(std::size_t layer, double x, SplitMix& random) const {
    if (layer == 0) return width_[1] + (*this)(random);
    const double height = floor_[layer] + random.fraction() * (floor_[layer + 1] - floor_[layer]);
    return portable_log(height) < -x ? x : (*this)(random);
  }

  /// Layers of equal area cover exp(-x). The lowest stands for the tail as well.
  std::array<double, kLayers + 1> width_{};
  std::array<double, kLayers + 1> floor_{};
};

}  // namespace knightwalk::sim_detail
