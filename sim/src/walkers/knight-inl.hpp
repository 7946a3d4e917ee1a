// The knight on a board without holes. Three random bits are a move: which axis takes the short
// leg, and the direction on each axis.
#if defined(KNIGHTWALK_KNIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_KNIGHT_INL
#undef KNIGHTWALK_KNIGHT_INL
#else
#define KNIGHTWALK_KNIGHT_INL
#endif

#include <hwy/highway.h>

#include <utility>

#include "walkers/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

/// One coordinate of a slice of knights, held in registers.
template <int kBits>
class Coordinate {
 public:
  HWY_INLINE Coordinate(const Plane* planes, std::size_t word) {
    HWY_UNROLL(16)
    for (int bit = 0; bit < kBits; ++bit) bits_[bit] = load(planes[bit], word);
  }

  /// Goes 1 where `by_one` is set and 2 elsewhere. Returns who ran over either end of the bits.
  HWY_INLINE Slice leap(Slice by_one, Slice by_two, Slice backwards) {
    // A flip passes on through set bits when adding, and through clear bits when subtracting.
    Slice flip = by_two | (bits_[0] ^ backwards);
    bits_[0] = bits_[0] ^ by_one;
    HWY_UNROLL(16)
    for (int bit = 1; bit < kBits; ++bit) {
      const Slice passes_on = flip & (bits_[bit] ^ backwards);
      bits_[bit] = bits_[bit] ^ flip;
      flip = passes_on;
    }
    return flip;
  }

  [[nodiscard]] HWY_INLINE Slice past_edge(const Plane* headroom) const {
    Slice carry = bits_[0] & load(headroom[0], 0);
    HWY_UNROLL(16)
    for (int bit = 1; bit < kBits; ++bit) {
      carry = majority(carry, bits_[bit], load(headroom[bit], 0));
    }
    return carry;
  }

  HWY_INLINE void save(Plane* planes, std::size_t word) const {
    HWY_UNROLL(16)
    for (int bit = 0; bit < kBits; ++bit) store(bits_[bit], planes[bit], word);
  }

 private:
  Slices<kBits> bits_;
};

template <int kBits, bool kFillsBits>
void advance_knights(const Plan& plan, Workspace& work, std::span<std::uint64_t> alive_after) {
  constexpr std::size_t kPlanes = 1 + 2 * kBits;
  const Plane* const col_headroom = plan.cols.headroom.data();
  const Plane* const row_headroom = plan.rows.headroom.data();
  Plane* const first = work.herd.pack(0);
  Plane* const end = work.herd.pack(work.herd.packs());
  Census census(alive_after.size());

  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    RandomSlices random(work.generators, word);
    for (Plane* pack = first; pack != end; pack += kPlanes) {
      Slice alive = load(*pack, word);
      Coordinate<kBits> col(pack + 1, word);
      Coordinate<kBits> row(pack + 1 + kBits, word);
      for (std::size_t step = 0; step < alive_after.size(); ++step) {
        const Slice wide = random.next();
        const Slice tall = hn::Not(wide);
        Slice lost = col.leap(tall, wide, random.next());
        lost = lost | row.leap(wide, tall, random.next());
        if constexpr (!kFillsBits) {
          lost = hn::Or3(lost, col.past_edge(col_headroom), row.past_edge(row_headroom));
        }
        alive = hn::AndNot(lost, alive);
        census.add(step, alive);
      }
      store(alive, *pack, word);
      col.save(pack + 1, word);
      row.save(pack + 1 + kBits, word);
    }
    random.save(work.generators, word);
  }
  census.write_to(alive_after);
}

template <int kBits = Plan::kFewestKnightBits>
decltype(Kernels::advance) knight_kernel(const Plan& plan) {
  if constexpr (kBits < Plan::kMostBits) {
    if (plan.cols.bits > kBits) return knight_kernel<kBits + 1>(plan);
  }
  // Beyond a few bits the edge test is a small part of a step, and not worth a second kernel.
  if constexpr (kBits <= 5) {
    if (plan.fills_bits) return advance_knights<kBits, true>;
  }
  return advance_knights<kBits, false>;
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
