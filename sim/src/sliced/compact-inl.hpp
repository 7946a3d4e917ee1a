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

/// Moves the bits that a mask picks to the low end of their word, in order.
///
/// A bit must go down by the number of gaps below it. Round r moves those in whose number of gaps
/// bit r is set, which running parities find for a whole word at once.
class BitPicker {
 public:
  HWY_INLINE explicit BitPicker(Slice mask) : mask_(mask), picked_mask_(mask) {
    const Slice gaps = hn::Not(mask);
    plan_from<0>(gaps + gaps);
  }

  [[nodiscard]] HWY_INLINE Slice picked_mask() const { return picked_mask_; }
  HWY_INLINE Slice operator()(Slice bits) const { return moved_from<0>(bits & mask_); }

 private:
  static constexpr int kRounds = 6;

  template <int kDistance = 1>
  HWY_INLINE static Slice running_parity(Slice bits) {
    if constexpr (kDistance < 64)
      return running_parity<2 * kDistance>(bits ^ hn::ShiftLeft<kDistance>(bits));
    return bits;
  }

  template <int kRound>
  HWY_INLINE void plan_from(Slice gaps) {
    const Slice odd = running_parity(gaps);
    movers_[kRound] = odd & picked_mask_;
    picked_mask_ = moved<kRound>(picked_mask_);
    if constexpr (kRound + 1 < kRounds) plan_from<kRound + 1>(hn::AndNot(odd, gaps));
  }

  template <int kRound>
  [[nodiscard]] HWY_INLINE Slice moved(Slice bits) const {
    const Slice moving = bits & movers_[kRound];
    return (bits ^ moving) | hn::ShiftRight<1 << kRound>(moving);
  }

  template <int kRound>
  [[nodiscard]] HWY_INLINE Slice moved_from(Slice bits) const {
    if constexpr (kRound < kRounds) return moved_from<kRound + 1>(moved<kRound>(bits));
    return bits;
  }

  Slice mask_;
  Slice picked_mask_;
  Slices<kRounds> movers_;
};

inline constexpr bool kHasPext = HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2;

/// Gives the bits of a word's living walkers, at its low end. With kByPext one instruction picks
/// them when they are asked for. Otherwise all are picked beforehand, a vector at a time.
template <bool kByPext>
class LivingBits {
 public:
  HWY_INLINE explicit LivingBits([[maybe_unused]] WalkerBlock& walkers) {
    if constexpr (!kByPext) pick_all(walkers);
  }

  HWY_INLINE std::uint64_t operator()(std::uint64_t word,
                                      [[maybe_unused]] std::uint64_t alive) const {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
    if constexpr (kByPext) return _pext_u64(word, alive);
#endif
    return word;
  }

 private:
  HWY_NOINLINE static void pick_all(WalkerBlock& walkers) {
    const std::size_t planes = walkers.planes_per_pack();
    const std::size_t packs = walkers.packs();
    for (std::size_t index = 0; index < packs; ++index) {
      const WalkerBlock::Pack pack = walkers.pack(index);
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        const BitPicker pick(load(pack[0], word));
        store(pick.picked_mask(), pack[0], word);
        for (std::size_t plane = 1; plane < planes; ++plane)
          store(pick(load(pack[plane], word)), pack[plane], word);
      }
    }
  }
};

/// The living of each word go to the next free byte. That leaves a few bits between words unused,
/// but takes only one store for each plane.
///
/// kPlanes is the planes of a pack, which unrolls the inner loop, or 0 for any number.
template <bool kByPext, std::size_t kPlanes>
void compact(WalkerBlock& walkers) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kStrideBytes = WalkerBlock::kStride * sizeof(Plane);
  constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
  const std::size_t planes = kPlanes != 0 ? kPlanes : walkers.planes_per_pack();
  std::byte* const first = std::as_writable_bytes(std::span(walkers.pack(0).first, 1)).data();
  const std::byte* const end = first + walkers.packs() * sizeof(Plane);
  const LivingBits<kByPext> pick(walkers);
  std::byte* to = first;
  for (const std::byte* from = first; from != end; from += kWordBytes) {
    std::uint64_t alive = 0;
    std::memcpy(&alive, from, kWordBytes);
    HWY_UNROLL(16)
    for (std::size_t plane = 0; plane < planes; ++plane) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, from + plane * kStrideBytes, kWordBytes);
      bits = pick(bits, alive);
      std::memcpy(to + plane * kStrideBytes, &bits, kWordBytes);
    }
    to += (hwy::PopCount(alive) + 7) / 8;
  }
  walkers.cut_to(to - first);
}

template <bool kByPext, std::size_t kPlanes = 5>
decltype(Kernels::compact) compact_kernel(const BoardPlan& plan) {
  if constexpr (kPlanes <= 15 && kIsUnrolled) {
    if (1 + plan.position_bits() == kPlanes) return compact<kByPext, kPlanes>;
    return compact_kernel<kByPext, kPlanes + 2>(plan);
  }
  return compact<kByPext, 0>;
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

template <bool kByPext>
void restart(WalkerBlock& walkers, std::size_t walks, std::size_t first) {
  const PlaneStrings strings(walkers);
  const std::size_t planes = walkers.planes_per_pack();
  const LivingBits<kByPext> pick(walkers);
  std::size_t living = 0;
  for (std::size_t index = 0; index * 64 < walks; ++index) {
    const std::uint64_t alive = strings.word(0, index);
    for (std::size_t plane = 1; plane < planes; ++plane)
      strings.write(plane, living, pick(strings.word(plane, index), alive));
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
