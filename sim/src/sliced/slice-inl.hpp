// A slice is as much of a plane as one vector holds. The guard lets Highway include this file once
// for each instruction set.
#if defined(KNIGHTWALK_SLICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_SLICE_INL
#undef KNIGHTWALK_SLICE_INL
#else
#define KNIGHTWALK_SLICE_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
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

/// `plainly` is a function of a, b and c whose truth table is kTable. AVX-512 has an instruction
/// for each such function, which compilers often miss.
template <int kTable>
HWY_INLINE Slice in_one_step([[maybe_unused]] Slice a, [[maybe_unused]] Slice b,
                             [[maybe_unused]] Slice c, [[maybe_unused]] Slice plainly) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Slice{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, kTable & 0xFF)};
#else
  return plainly;
#endif
}

/// The truth tables of the three arguments, from which any other is worked out.
inline constexpr int kA = 0xF0;
inline constexpr int kB = 0xCC;
inline constexpr int kC = 0xAA;

/// The carry of a + b + c.
HWY_INLINE Slice majority(Slice a, Slice b, Slice c) {
  return in_one_step<(kA & kB) | ((kA | kB) & kC)>(a, b, c, (a & b) | ((a | b) & c));
}

HWY_INLINE Slice where_differing(Slice a, Slice b, Slice c) {
  return in_one_step<kA&(kB ^ kC)>(a, b, c, a & (b ^ c));
}

HWY_INLINE Slice where_neither(Slice a, Slice b, Slice c) {
  return in_one_step<kA & ~(kB | kC)>(a, b, c, hn::AndNot(b | c, a));
}

/// Bit by bit, which Highway's IfVecThenElse is not on every target.
HWY_INLINE Slice select(Slice choice, Slice if_set, Slice if_clear) {
  return in_one_step<(kA & kB) | (~kA & kC)>(choice, if_set, if_clear,
                                             if_clear ^ (choice & (if_set ^ if_clear)));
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

/// Highway's CompressStore, which may write a whole vector. That of Highway 1.0.3 compresses into
/// memory with AVX-512, which is slow on Zen 4, and otherwise copies a table on every call.
template <class Tag>
HWY_INLINE std::size_t store_picked(hn::Vec<Tag> lanes, hn::Mask<Tag> picked, Tag tag,
                                    hn::TFromD<Tag>* to) {
#if HWY_TARGET == HWY_SCALAR
  return hn::CompressStore(lanes, picked, tag, to);
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const __m512i bits = hn::BitCast(SliceTag(), lanes).raw;
  const Slice kept{sizeof *to == 8 ? _mm512_mask_compress_epi64(bits, picked.raw, bits)
                                   : _mm512_mask_compress_epi32(bits, picked.raw, bits)};
  hn::StoreU(hn::BitCast(tag, kept), tag, to);
  return hn::CountTrue(tag, picked);
#else
  using Index = hwy::MakeSigned<hn::TFromD<Tag> >;
  constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr auto kOrders = [] {
    std::array<std::array<Index, kLanes>, 1U << kLanes> orders{};
    for (unsigned mask = 0; mask < orders.size(); ++mask) {
      for (unsigned left = mask, place = 0; left != 0; left &= left - 1)
        orders[mask][place++] = std::countr_zero(left);
    }
    return orders;
  }();
  std::array<std::uint8_t, 8> mask{};
  hn::StoreMaskBits(tag, picked, mask.data());
  hn::StoreU(hn::TableLookupLanes(lanes, hn::SetTableIndices(tag, kOrders[mask[0]].data())), tag,
             to);
  return hwy::PopCount(mask[0]);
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

  HWY_INLINE void add(std::size_t step, const Plane& alive) {
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
      add(step, load(alive, word));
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

template <int kBits>
HWY_INLINE Slice rotate_left(Slice slice) {
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 && HWY_TARGET <= HWY_SSSE3
  // One shuffle of bytes does the work of two shifts and an or.
  static_assert(kBits % 8 == 0);
  constexpr std::uint64_t kFrom = std::rotl(std::uint64_t{0x0706050403020100}, kBits);
  alignas(16) static constexpr std::array kBlock{kFrom, kFrom + 0x0808080808080808};
  return hn::TableLookupBytes(slice, hn::LoadDup128(SliceTag(), kBlock.data()));
#else
  return hn::RotateRight<64 - kBits>(slice);
#endif
}

/// One slice of the generators, held in registers. They are Doty-Humphrey's SFC64, all of whose
/// bits are of full quality.
class RandomSlices {
 public:
  static constexpr std::size_t kAtOnce = std::tuple_size_v<decltype(RandomPlanes::generators)>;

  HWY_INLINE RandomSlices(const RandomPlanes& from, std::size_t word) {
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      a_[i] = load(from.generators[i][0], word);
      b_[i] = load(from.generators[i][1], word);
      c_[i] = load(from.generators[i][2], word);
    }
    counter_ = load(from.counter, word);
  }

  /// Draws a slice from each generator.
  HWY_INLINE void draw(Slice* bits) {
    HWY_UNROLL(3)
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      bits[i] = a_[i] + b_[i] + counter_;
      a_[i] = b_[i] ^ hn::ShiftRight<11>(b_[i]);
      b_[i] = c_[i] + hn::ShiftLeft<3>(c_[i]);
      c_[i] = rotate_left<24>(c_[i]) + bits[i];
    }
    counter_ = counter_ + hn::Set(SliceTag(), 1);
  }

  HWY_INLINE void put_back(RandomPlanes& to, std::size_t word) const {
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      store(a_[i], to.generators[i][0], word);
      store(b_[i], to.generators[i][1], word);
      store(c_[i], to.generators[i][2], word);
    }
    store(counter_, to.counter, word);
  }

 private:
  Slices<kAtOnce> a_;
  Slices<kAtOnce> b_;
  Slices<kAtOnce> c_;
  Slice counter_;
};

HWY_NOINLINE inline void refill(RandomPlanes& random) {
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    RandomSlices generators(random, word);
    for (std::size_t plane = 0; plane < RandomPlanes::kPlanes; plane += RandomSlices::kAtOnce) {
      Slices<RandomSlices::kAtOnce> bits;
      generators.draw(bits);
      for (std::size_t i = 0; i < RandomSlices::kAtOnce; ++i)
        store(bits[i], random.planes[plane + i], word);
    }
    generators.put_back(random, word);
  }
  random.used = 0;
}

/// That many fresh planes, which last until the next call.
HWY_INLINE const Plane* take(RandomPlanes& random, std::size_t count) {
  if (random.used + count > RandomPlanes::kPlanes) refill(random);
  random.used += count;
  return random.planes.data() + (random.used - count);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
