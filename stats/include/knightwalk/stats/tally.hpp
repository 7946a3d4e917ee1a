/// Counted walks. Sums are not checked, and wrap past 1.8e19.
#pragma once

#include <cstdint>

namespace knightwalk {

/// What a number of walks came to. Integers only, so merging in any order gives the same result.
struct Tally {
  std::uint64_t walks = 0;
  std::uint64_t survivors = 0;

  /// The share that survived. NaN without walks.
  [[nodiscard]] constexpr double estimate() const {
    return static_cast<double>(survivors) / static_cast<double>(walks);
  }

  constexpr Tally& operator+=(const Tally& other) {
    walks += other.walks;
    survivors += other.survivors;
    return *this;
  }
  friend bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace knightwalk
