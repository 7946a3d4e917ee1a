// Drops the lost from a herd, so that no more steps are spent on them.
#if defined(KNIGHTWALK_COMPACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_COMPACT_INL
#undef KNIGHTWALK_COMPACT_INL
#else
#define KNIGHTWALK_COMPACT_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "walkers/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

/// Moves the bits of a word that a mask picks to its low end, in order.
class BitPicker {
 public:
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  HWY_INLINE explicit BitPicker(std::uint64_t mask) : mask_(mask) {}
  HWY_INLINE std::uint64_t operator()(std::uint64_t word) const { return _pext_u64(word, mask_); }

 private:
#else
  // A bit must go down by the number of gaps below it. Round r moves those in whose number of gaps
  // bit r is set, which running parities find for the whole word at once.
  HWY_INLINE explicit BitPicker(std::uint64_t mask) : mask_(mask) {
    std::uint64_t gaps = ~mask << 1U;
    for (unsigned round = 0; round < movers_.size(); ++round) {
      std::uint64_t odd = gaps;
      for (unsigned distance = 1; distance < 64; distance *= 2) odd ^= odd << distance;
      movers_[round] = odd & mask;
      mask = moved(mask, round);
      gaps &= ~odd;
    }
  }
  HWY_INLINE std::uint64_t operator()(std::uint64_t word) const {
    word &= mask_;
    for (unsigned round = 0; round < movers_.size(); ++round) word = moved(word, round);
    return word;
  }

 private:
  [[nodiscard]] HWY_INLINE std::uint64_t moved(std::uint64_t word, unsigned round) const {
    const std::uint64_t moving = word & movers_[round];
    return (word ^ moving) | moving >> (1U << round);
  }

  std::array<std::uint64_t, 6> movers_{};
#endif
  std::uint64_t mask_;
};

/// kPlanes is the planes of a pack, which unrolls the inner loop, or 0 for any number.
template <std::size_t kPlanes>
void compact(const Herd& from, Herd& to) {
  const std::size_t planes = kPlanes != 0 ? kPlanes : from.planes_per_pack();
  const Plane* const end = from.pack(from.packs());
  Plane* const packed = to.pack(0);
  for (std::size_t plane = 1; plane < planes; ++plane) packed[plane].words[0] = 0;

  std::size_t kept = 0;
  for (const Plane* pack = from.pack(0); pack != end; pack += planes) {
    for (std::size_t word = 0; word < kPlaneWords; ++word) {
      const std::uint64_t alive = pack->words[word];
      const BitPicker pick(alive);
      // The living fill up one word, and spill into the next, which that also clears.
      const std::size_t filling = kept / 64;
      const std::size_t used = kept % 64;
      Plane* const fill = packed + filling / kPlaneWords * planes;
      Plane* const spill = packed + (filling + 1) / kPlaneWords * planes;
      for (std::size_t plane = 1; plane < planes; ++plane) {
        const std::uint64_t bits = pick(pack[plane].words[word]);
        fill[plane].words[filling % kPlaneWords] |= bits << used;
        spill[plane].words[(filling + 1) % kPlaneWords] = (bits >> 1U) >> (63 - used);
      }
      kept += hwy::PopCount(alive);
    }
  }
  to.keep_first(kept);
}

template <std::size_t kPlanes = 5>
decltype(Kernels::compact) compact_kernel(const Plan& plan) {
  if (1 + plan.position_bits() == kPlanes) return compact<kPlanes>;
  if constexpr (kPlanes < 15) return compact_kernel<kPlanes + 2>(plan);
  return compact<0>;
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
