// A slice is as much of a plane as one vector holds. The guard lets Highway include this file once
// for each instruction set.
#if defined(KNIGHTWALK_SLICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_SLICE_INL
#undef KNIGHTWALK_SLICE_INL
#else
#define KNIGHTWALK_SLICE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>

#include "sim/src/sliced/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Whether the usual sizes get kernels of their own. Those are slow to compile, and the target
/// without vectors is only a last resort.
inline constexpr bool kIsUnrolled = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

using SliceTag = hn::CappedTag<std::uint64_t, kPlaneWords>;
using Slice = hn::Vec<SliceTag>;
inline constexpr std::size_t kSliceWords = hn::MaxLanes(SliceTag());
inline constexpr std::size_t kPlaneSlices = kPlaneWords / kSliceWords;

/// A std::array's constructor would be compiled without the instruction set, which Arm refuses.
template <std::size_t kCount>
using Slices = Slice[kCount];  // NOLINT(*-avoid-c-arrays)

HWY_INLINE Slice no_bits() { return hn::Zero(SliceTag()); }

HWY_INLINE Slice load(const Plane& plane, std::size_t word) {
  return hn::Load(SliceTag(), plane.words.data() + word);
}

HWY_INLINE void store(Slice slice, Plane& plane, std::size_t word) {
  hn::Store(slice, SliceTag(), plane.words.data() + word);
}

/// The carry of a + b + c.
HWY_INLINE Slice majority(Slice a, Slice b, Slice c) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Slice{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, 0xE8)};
#else
  return (a & b) | ((a | b) & c);
#endif
}

/// a & (b ^ c).
HWY_INLINE Slice where_differing(Slice a, Slice b, Slice c) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Slice{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, 0x60)};
#else
  return a & (b ^ c);
#endif
}

/// Bit by bit, which Highway's IfVecThenElse is not on every target.
HWY_INLINE Slice select(Slice choice, Slice if_set, Slice if_clear) {
  return if_clear ^ (choice & (if_set ^ if_clear));
}

/// The set bits of each word.
HWY_INLINE Slice count_bits(Slice slice) {
#if HWY_ARCH_X86 && HWY_TARGET >= HWY_AVX3 && HWY_TARGET <= HWY_SSSE3
  // Highway adds up the bytes by shifts here, which takes twice as long.
  return hn::SumsOf8(
      hn::PopulationCount(hn::BitCast(hn::Repartition<std::uint8_t, SliceTag>(), slice)));
#else
  return hn::PopulationCount(slice);
#endif
}

/// Counts the living after each step of a run.
class SurvivorCounter {
 public:
  /// Only the steps whose bits are set in `counted`.
  HWY_INLINE SurvivorCounter(std::size_t steps, unsigned counted) : counted_(counted) {
    for (std::size_t step = 0; step < steps; ++step) sums_[step] = no_bits();
  }

  HWY_INLINE void add(std::size_t step, Slice alive) {
    if ((counted_ >> step & 1U) != 0) sums_[step] = sums_[step] + count_bits(alive);
  }

  HWY_INLINE void write_to(std::span<std::uint64_t> alive) const {
    for (std::size_t step = 0; step < alive.size(); ++step) {
      if ((counted_ >> step & 1U) == 0) continue;
      alive[step] = hn::GetLane(hn::SumOfLanes(SliceTag(), sums_[step]));
    }
  }

 private:
  Slices<kLongestRun> sums_;
  unsigned counted_;
};

/// One slice of the generators, held in registers. They are Blackman and Vigna's xoshiro256++, all
/// of whose bits are of full quality.
class RandomSlices {
 public:
  HWY_INLINE RandomSlices(const RandomPlanes::Generators& from, std::size_t word)
      : s0_(load(from[0], word)),
        s1_(load(from[1], word)),
        s2_(load(from[2], word)),
        s3_(load(from[3], word)) {}

  HWY_INLINE Slice next() {
    const Slice result = hn::RotateRight<64 - 23>(s0_ + s3_) + s0_;
    const Slice mixed = s3_ ^ s1_;
    const Slice shifted = hn::ShiftLeft<17>(s1_);
    s1_ = hn::Xor3(s2_, s0_, s1_);
    s2_ = hn::Xor3(s2_, s0_, shifted);
    s0_ = s0_ ^ mixed;
    s3_ = hn::RotateRight<64 - 45>(mixed);
    return result;
  }

  HWY_INLINE void save(RandomPlanes::Generators& to, std::size_t word) const {
    store(s0_, to[0], word);
    store(s1_, to[1], word);
    store(s2_, to[2], word);
    store(s3_, to[3], word);
  }

 private:
  Slice s0_;
  Slice s1_;
  Slice s2_;
  Slice s3_;
};

HWY_NOINLINE inline void refill(RandomPlanes& random) {
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    RandomSlices first(random.generators[0], word);
    RandomSlices second(random.generators[1], word);
    RandomSlices third(random.generators[2], word);
    for (std::size_t plane = 0; plane < RandomPlanes::kPlanes; plane += 3) {
      store(first.next(), random.planes[plane], word);
      store(second.next(), random.planes[plane + 1], word);
      store(third.next(), random.planes[plane + 2], word);
    }
    first.save(random.generators[0], word);
    second.save(random.generators[1], word);
    third.save(random.generators[2], word);
  }
  random.used = 0;
}

/// That many fresh planes, which last until the next call.
HWY_INLINE const Plane* take(RandomPlanes& random, std::size_t count) {
  if (random.used + count > RandomPlanes::kPlanes) refill(random);
  random.used += count;
  return random.planes.data() + (random.used - count);
}

/// What `packs` calls of take() would give, in a row, with room to read as much for `most` packs.
HWY_INLINE const Plane* take_for_each(RandomPlanes& random, std::size_t count, std::size_t packs,
                                      std::size_t most) {
  const std::size_t left = RandomPlanes::kPlanes - random.used;
  if (left < count || left >= count * most) return take(random, count * packs);
  for (std::size_t pack = 0; pack < packs; ++pack)
    std::copy_n(take(random, count), count, random.joined.data() + pack * count);
  return random.joined.data();
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
