// Puts a herd on its start.
#if defined(KNIGHTWALK_START_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_START_INL
#undef KNIGHTWALK_START_INL
#else
#define KNIGHTWALK_START_INL
#endif

#include <hwy/highway.h>

#include "walkers/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

inline void place(std::uint32_t position, Herd& herd) {
  const std::size_t packs = herd.packs();
  for (std::size_t plane = 1; plane < herd.planes_per_pack(); ++plane, position >>= 1U) {
    const Slice bit = (position & 1U) != 0 ? hn::Not(no_bits()) : no_bits();
    Plane* const first = &herd.pack(0)[plane];
    for (std::size_t pack = 0; pack < packs; ++pack) {
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
        store(bit, first[pack], word);
    }
  }
}

inline void scatter(const Lottery& positions, Workspace& work) {
  for (std::size_t index = 0; index < work.herd.packs(); ++index) {
    const Herd::Pack pack = work.herd.pack(index);
    draw(positions, pack[0], work);
    std::size_t plane = 0;
    for (const std::uint16_t wire : positions.prize.outputs) pack[++plane] = work.wires[wire];
  }
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
