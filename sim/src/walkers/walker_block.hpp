#pragma once

#include <vector>

#include "sim/src/walkers/plane.hpp"

namespace knightwalk::sim_detail {

/// The walkers of one block. Plane 0 of each pack says who is alive; the rest hold the position,
/// which is meaningless for the lost.
///
/// The same plane of all packs lies together, so that compaction can treat it as one string of
/// bits.
class WalkerBlock {
 public:
  static constexpr std::size_t kMostWalks = 65'536;
  /// One plane of padding, so that a pack's planes do not map to the same cache set.
  static constexpr std::size_t kStride = kMostWalks / kPackWalks + 1;

  /// The planes of a pack, from some plane on.
  struct Pack {
    Plane* first;

    [[nodiscard]] Plane& operator[](std::size_t plane) const { return first[plane * kStride]; }
    [[nodiscard]] Pack from(std::size_t plane) const { return {first + plane * kStride}; }
  };

  explicit WalkerBlock(int position_bits) : planes_((1 + position_bits) * kStride) {}

  [[nodiscard]] std::size_t packs() const { return packs_; }
  [[nodiscard]] std::size_t planes_per_pack() const { return planes_.size() / kStride; }
  [[nodiscard]] Pack pack(std::size_t index) { return {&planes_[index]}; }

  /// Makes the first `walks` walkers the living ones, wherever they stand.
  void keep_first(std::size_t walks);
  /// Forgets all but the first `bytes` of each plane's string.
  void cut_to(std::size_t bytes);

 private:
  std::size_t packs_ = 0;
  std::vector<Plane> planes_;
};

}  // namespace knightwalk::sim_detail
