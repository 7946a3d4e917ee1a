// A slice is as much of a plane as one vector holds. The guard lets Highway include this file once
// for each instruction set.
#if defined(KNIGHTWALK_SLICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_SLICE_INL
#undef KNIGHTWALK_SLICE_INL
#else
#define KNIGHTWALK_SLICE_INL
#endif

#include <hwy/highway.h>

#include <span>

#include "walkers/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using SliceTag = hn::CappedTag<std::uint64_t, kPlaneWords>;
using Slice = hn::Vec<SliceTag>;
inline constexpr std::size_t kSliceWords = hn::MaxLanes(SliceTag());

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

/// Bit by bit, which Highway's IfVecThenElse is not on every target.
HWY_INLINE Slice select(Slice choice, Slice if_set, Slice if_clear) {
  return if_clear ^ (choice & (if_set ^ if_clear));
}

/// Who holds a number that is too large, by the carry of adding its headroom.
HWY_INLINE Slice too_large(const Plane* number, std::span<const Plane> headroom, std::size_t word) {
  Slice carry = no_bits();
  for (const Plane& bit : headroom) carry = majority(load(*number++, word), carry, load(bit, word));
  return carry;
}

/// One slice of the generators, held in registers. The algorithm is Blackman and Vigna's
/// xoshiro256++, all of whose bits are of full quality.
class RandomSlices {
 public:
  HWY_INLINE RandomSlices(const Generators& from, std::size_t word)
      : s0_(load(from.state[0], word)),
        s1_(load(from.state[1], word)),
        s2_(load(from.state[2], word)),
        s3_(load(from.state[3], word)) {}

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

  HWY_INLINE void save(Generators& to, std::size_t word) const {
    store(s0_, to.state[0], word);
    store(s1_, to.state[1], word);
    store(s2_, to.state[2], word);
    store(s3_, to.state[3], word);
  }

 private:
  Slice s0_;
  Slice s1_;
  Slice s2_;
  Slice s3_;
};

/// Counts the living after each step of a run.
class Census {
 public:
  HWY_INLINE explicit Census(std::size_t steps) {
    for (std::size_t step = 0; step < steps; ++step) sums_[step] = no_bits();
  }

  HWY_INLINE void add(std::size_t step, Slice alive) {
    sums_[step] = sums_[step] + hn::PopulationCount(alive);
  }

  HWY_INLINE void write_to(std::span<std::uint64_t> alive) const {
    for (std::size_t step = 0; step < alive.size(); ++step) {
      alive[step] = hn::GetLane(hn::SumOfLanes(SliceTag(), sums_[step]));
    }
  }

 private:
  Slices<kLongestRun> sums_;
};

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
