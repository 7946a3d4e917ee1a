#include "sim/src/walkers/walker_block.hpp"

#include <algorithm>
#include <span>

namespace knightwalk::sim_detail {

void WalkerBlock::cut_to(std::size_t bytes) {
  packs_ = (bytes + sizeof(Plane) - 1) / sizeof(Plane);
  const auto rest = std::as_writable_bytes(std::span(planes_).first(packs_)).subspan(bytes);
  std::fill(rest.begin(), rest.end(), std::byte{0});
}

void WalkerBlock::keep_first(std::size_t walks) {
  const std::size_t full_packs = walks / kPackWalks;
  const Plane living = filled(true);
  packs_ = (walks + kPackWalks - 1) / kPackWalks;
  for (std::size_t index = 0; index < full_packs; ++index) planes_[index] = living;
  std::size_t rest = walks % kPackWalks;
  for (std::uint64_t& word : planes_[full_packs].words) {
    word = rest >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << rest) - 1;
    rest -= std::min<std::size_t>(rest, 64);
  }
}

}  // namespace knightwalk::sim_detail
