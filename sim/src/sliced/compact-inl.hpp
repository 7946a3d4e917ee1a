// Drops the lost from a block, or puts them where survivors stand.
#if defined(KNIGHTWALK_COMPACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_COMPACT_INL
#undef KNIGHTWALK_COMPACT_INL
#else
#define KNIGHTWALK_COMPACT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "sim/src/sliced/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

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

/// The living of each word go to the next free byte. That leaves a few bits between words unused,
/// but takes only one store for each plane.
///
/// kPlanes is the planes of a pack, which unrolls the inner loop, or 0 for any number.
template <std::size_t kPlanes>
void compact(WalkerBlock& walkers) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kStrideBytes = WalkerBlock::kStride * sizeof(Plane);
  constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
  const std::size_t planes = kPlanes != 0 ? kPlanes : walkers.planes_per_pack();
  std::byte* const first = std::as_writable_bytes(std::span(walkers.pack(0).first, 1)).data();
  const std::byte* const end = first + walkers.packs() * sizeof(Plane);
  std::byte* to = first;
  for (const std::byte* from = first; from != end; from += kWordBytes) {
    std::uint64_t alive = 0;
    std::memcpy(&alive, from, kWordBytes);
    const BitPicker pick(alive);
    HWY_UNROLL(16)
    for (std::size_t plane = 0; plane < planes; ++plane) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, from + plane * kStrideBytes, kWordBytes);
      bits = pick(bits);
      std::memcpy(to + plane * kStrideBytes, &bits, kWordBytes);
    }
    to += (hwy::PopCount(alive) + 7) / 8;
  }
  walkers.cut_to(to - first);
}

template <std::size_t kPlanes = 5>
decltype(Kernels::compact) compact_kernel(const BoardPlan& plan) {
  if constexpr (kPlanes <= 15 && kIsUnrolled) {
    if (1 + plan.position_bits() == kPlanes) return compact<kPlanes>;
    return compact_kernel<kPlanes + 2>(plan);
  }
  return compact<0>;
}

/// Each plane of a block as one string of bits. A string's padding takes the word past its end.
class PlaneStrings {
 public:
  HWY_INLINE explicit PlaneStrings(WalkerBlock& walkers)
      : first_(std::as_writable_bytes(std::span(walkers.pack(0).first, 1)).data()) {}

  [[nodiscard]] HWY_INLINE std::uint64_t word(std::size_t plane, std::size_t index) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, at(plane, index), sizeof bits);
    return bits;
  }

  /// The 64 bits from `place` on.
  [[nodiscard]] HWY_INLINE std::uint64_t read(std::size_t plane, std::size_t place) const {
    return word(plane, place / 64) >> (place % 64) | word(plane, place / 64 + 1)
                                                         << 1U << (63 - place % 64);
  }

  /// Writes `bits` from `place` on, and clears the rest of the last word that they reach.
  HWY_INLINE void write(std::size_t plane, std::size_t place, std::uint64_t bits) const {
    const std::size_t used = place % 64;
    set(plane, place / 64,
        (word(plane, place / 64) & ((std::uint64_t{1} << used) - 1)) | bits << used);
    if (used != 0) set(plane, place / 64 + 1, bits >> (64 - used));
  }

 private:
  [[nodiscard]] HWY_INLINE std::byte* at(std::size_t plane, std::size_t index) const {
    return first_ + plane * WalkerBlock::kStride * sizeof(Plane) + index * sizeof(std::uint64_t);
  }
  HWY_INLINE void set(std::size_t plane, std::size_t index, std::uint64_t bits) const {
    std::memcpy(at(plane, index), &bits, sizeof bits);
  }

  std::byte* first_;
};

inline void restart(WalkerBlock& walkers, std::size_t walks, std::size_t first) {
  const PlaneStrings strings(walkers);
  const std::size_t planes = walkers.planes_per_pack();
  std::size_t living = 0;
  for (std::size_t index = 0; index * 64 < walks; ++index) {
    const std::uint64_t alive = strings.word(0, index);
    const BitPicker pick(alive);
    for (std::size_t plane = 1; plane < planes; ++plane)
      strings.write(plane, living, pick(strings.word(plane, index)));
    living += hwy::PopCount(alive);
  }
  for (std::size_t end = living; end < walks;) {
    for (std::size_t plane = 1; plane < planes; ++plane)
      strings.write(plane, end, strings.read(plane, first));
    const std::size_t copied = std::min<std::size_t>(64, living - first);
    end += copied;
    first = first + copied == living ? 0 : first + copied;
  }
  walkers.keep_first(walks);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
