#include "walkers/herd.hpp"

#include <algorithm>

namespace knightwalk {

Herd::Herd(std::size_t most_walks, int position_bits)
    : planes_per_pack_(1 + position_bits),
      planes_((most_walks / kPackWalks + 2) * planes_per_pack_) {}

void Herd::keep_first(std::size_t walks) {
  const std::size_t full_packs = walks / kPackWalks;
  packs_ = (walks + kPackWalks - 1) / kPackWalks;
  for (std::size_t index = 0; index < full_packs; ++index) *pack(index) = filled(true);
  std::size_t rest = walks % kPackWalks;
  for (std::uint64_t& word : pack(full_packs)->words) {
    word = rest >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << rest) - 1;
    rest -= std::min<std::size_t>(rest, 64);
  }
}

}  // namespace knightwalk
