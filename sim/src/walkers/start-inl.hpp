// Puts a walkers on its start.
#if defined(KNIGHTWALK_START_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_START_INL
#undef KNIGHTWALK_START_INL
#else
#define KNIGHTWALK_START_INL
#endif

#include <hwy/highway.h>

#include "sim/src/walkers/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

inline void place(std::uint32_t position, WalkerBlock& walkers) {
  const std::size_t packs = walkers.packs();
  for (std::size_t plane = 1; plane < walkers.planes_per_pack(); ++plane, position >>= 1U) {
    const Slice bit = (position & 1U) != 0 ? hn::Not(no_bits()) : no_bits();
    Plane* const first = &walkers.pack(0)[plane];
    for (std::size_t pack = 0; pack < packs; ++pack) {
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
        store(bit, first[pack], word);
    }
  }
}

inline void scatter(const MoveSampler& positions, Workspace& work) {
  for (std::size_t index = 0; index < work.walkers.packs(); ++index) {
    const WalkerBlock::Pack pack = work.walkers.pack(index);
    draw(positions, pack[0], work);
    std::size_t plane = 0;
    for (const std::uint16_t wire : positions.outcome.outputs) pack[++plane] = work.wires[wire];
  }
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
