#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "walkers/plane.hpp"

namespace knightwalk {

/// The walkers of one block. Plane 0 of each pack says who is alive; the rest hold the position,
/// which is meaningless for the lost.
class Herd {
 public:
  Herd(std::size_t most_walks, int position_bits);

  [[nodiscard]] std::size_t packs() const { return packs_; }
  [[nodiscard]] std::size_t planes_per_pack() const { return planes_per_pack_; }
  /// One pack past the capacity may be written.
  [[nodiscard]] Plane* pack(std::size_t index) { return &planes_[index * planes_per_pack_]; }
  [[nodiscard]] const Plane* pack(std::size_t index) const {
    return &planes_[index * planes_per_pack_];
  }

  /// Makes the first `walks` walkers the living ones, wherever they stand.
  void keep_first(std::size_t walks);

 private:
  std::size_t planes_per_pack_;
  std::size_t packs_ = 0;
  std::vector<Plane> planes_;
};

}  // namespace knightwalk
