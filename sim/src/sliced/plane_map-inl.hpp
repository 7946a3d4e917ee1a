// Applies plane maps to a pack: to draw moves and starts, and to find the walkers on blocked cells.
#if defined(KNIGHTWALK_PLANE_MAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_PLANE_MAP_INL
#undef KNIGHTWALK_PLANE_MAP_INL
#else
#define KNIGHTWALK_PLANE_MAP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "sim/src/sliced/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// One round of a transposition: swaps the off-diagonal squares of side kSide.
template <int kSide>
HWY_INLINE void swap_squares(Plane* planes, std::uint64_t low_columns) {
  const Slice mask = hn::Set(SliceTag(), low_columns);
  for (int square = 0; square < PlaneMap::kNumberBits; square += 2 * kSide) {
    for (int row = square; row < square + kSide; ++row) {
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        const Slice upper = load(planes[row], word);
        const Slice lower = load(planes[row + kSide], word);
        store(select(mask, upper, hn::ShiftLeft<kSide>(lower)), planes[row], word);
        store(select(mask, hn::ShiftRight<kSide>(upper), lower), planes[row + kSide], word);
      }
    }
  }
}

/// Turns 32 planes into a number in each half word, or back.
inline void transpose(Plane* planes) {
  swap_squares<16>(planes, 0x0000FFFF0000FFFF);
  swap_squares<8>(planes, 0x00FF00FF00FF00FF);
  swap_squares<4>(planes, 0x0F0F0F0F0F0F0F0F);
  swap_squares<2>(planes, 0x3333333333333333);
  swap_squares<1>(planes, 0x5555555555555555);
}

/// Leaves the result on the wires that `map.outputs` names.
template <class Planes>
void apply(const PlaneMap& map, Planes input, Plane* wires) {
  Plane* output = wires + PlaneMap::kFirstWire;
  if (map.look_up) {
    for (int bit = 0; bit < map.input_bits; ++bit) output[bit] = input[bit];
    std::fill(output + map.input_bits, output + PlaneMap::kNumberBits, Plane{});
    transpose(output);
    map.look_up(output);
    transpose(output);
    return;
  }
  for (const PlaneMap::Gate& gate : map.gates) {
    const Plane& choice = input[gate.input];
    const Plane& if_set = wires[gate.if_set];
    const Plane& if_clear = wires[gate.if_clear];
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
      store(select(load(choice, word), load(if_set, word), load(if_clear, word)), *output, word);
    ++output;
  }
}

/// Gives those `waiting` a fresh number. Then they wait only if it is too large, which the carry of
/// adding the headroom tells. Returns whether any do.
template <bool kIsFirst>
HWY_INLINE bool draw_round(const Plane* fresh, std::span<const Plane> headroom, Plane* number,
                           Slice* waiting) {
  Slices<kPlaneSlices> carry;
  for (Slice& slice : carry) slice = no_bits();
  for (const Plane& room : headroom) {
    const Slice added = load(room, 0);
    for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords) {
      const Slice bit = load(*fresh, word);
      store(kIsFirst ? bit : select(waiting[i], bit, load(*number, word)), *number, word);
      carry[i] = majority(bit, added, carry[i]);
    }
    ++fresh;
    ++number;
  }
  Slice any = no_bits();
  for (std::size_t i = 0; i < kPlaneSlices; ++i) {
    waiting[i] = waiting[i] & carry[i];
    any = any | waiting[i];
  }
  return !hn::AllTrue(SliceTag(), any == no_bits());
}

/// Leaves an outcome for each of the living on the wires.
inline void draw(const MoveSampler& sampler, const Plane& alive, Workspace& work) {
  const int bits = sampler.outcome.input_bits;
  const std::span<const Plane> headroom = sampler.headroom;
  const Plane* const first = take(work.random, bits);
  if (headroom.empty()) return apply(sampler.outcome, first, work.wires.data());

  std::array<Plane, PlaneMap::kNumberBits> number;  // NOLINT(*-member-init): written before read
  Slices<kPlaneSlices> waiting;
  for (std::size_t i = 0; i < kPlaneSlices; ++i) waiting[i] = load(alive, i * kSliceWords);
  // A round serves the whole plane, or narrow vectors would draw fewer bits than wide ones.
  bool any_waiting = draw_round<true>(first, headroom, number.data(), waiting);
  while (any_waiting)
    any_waiting = draw_round<false>(take(work.random, bits), headroom, number.data(), waiting);
  apply<const Plane*>(sampler.outcome, number.data(), work.wires.data());
}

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

/// Sets `near` to those of `alive` whose position in the pack lies in a tile, and counts them.
HWY_INLINE std::uint64_t find_in_tiles(const PlaneMap& tiles, WalkerBlock::Pack pack,
                                       const Plane& alive, Plane* wires, Slice* near) {
  apply(tiles, pack.from(1), wires);
  Slice any = no_bits();
  for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords) {
    near[i] = load(wires[tiles.outputs.front()], word) & load(alive, word);
    any = any | near[i];
  }
  if (hn::AllTrue(SliceTag(), any == no_bits())) return 0;
  Slice count = no_bits();
  for (std::size_t i = 0; i < kPlaneSlices; ++i) count = count + count_bits(near[i]);
  return hn::GetLane(hn::SumOfLanes(SliceTag(), count));
}

HWY_INLINE Slice lowest_bits(Slice slice) { return slice & (no_bits() - slice); }

/// In each word, the number that the planes hold for the one walker in `picked`. It is meaningless
/// if there is none.
HWY_INLINE Slice number_of(auto planes, int bits, Slice picked, std::size_t word) {
  Slice number = no_bits();
  HWY_UNROLL(32)
  for (int bit = 0; bit < PlaneMap::kNumberBits; ++bit) {
    if (bit == bits) break;
    const Slice plane = load(planes[bit], word);
    const Slice value = hn::Set(SliceTag(), std::uint64_t{1} << bit);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const auto is_set = hn::TestBit(plane, picked);
    number = Slice{_mm512_mask_or_epi64(number.raw, is_set.raw, number.raw, value.raw)};
#else
    // Here TestBit holds for a word with nothing picked, whose cell would then be off the board.
    number = number | hn::IfThenZeroElse((plane & picked) == no_bits(), value);
#endif
  }
  return number;
}

/// Looks up the `near` walkers, one from each word at a time.
HWY_INLINE void look_up_few(const BoardPlan& plan, WalkerBlock::Pack pack, Slice near,
                            std::size_t word) {
  const Board& board = plan.holes->board;
  Slice alive = load(pack[0], word);
  Plane rows;     // NOLINT(*-member-init): written before read, like the next two
  Plane cols;     // NOLINT(*-member-init)
  Plane blocked;  // NOLINT(*-member-init)
  while (!hn::AllTrue(SliceTag(), near == no_bits())) {
    const Slice picked = lowest_bits(near);
    near = near ^ picked;
    store(number_of(pack.from(1), plan.cols.bits, picked, word), cols, 0);
    store(number_of(pack.from(1 + plan.cols.bits), plan.rows.bits, picked, word), rows, 0);
    for (std::size_t i = 0; i < kSliceWords; ++i)
      blocked.words[i] =
          board.is_blocked({static_cast<int>(rows.words[i]), static_cast<int>(cols.words[i])})
              ? ~std::uint64_t{0}
              : 0;
    alive = hn::AndNot(picked & load(blocked, 0), alive);
  }
  store(alive, pack[0], word);
}

HWY_INLINE bool any_has_the_shared_bits(const HoleMap& holes, WalkerBlock::Pack pack) {
  Slices<kPlaneSlices> alike;
  for (std::size_t i = 0; i < kPlaneSlices; ++i) alike[i] = load(pack[0], i * kSliceWords);
  for (const HoleMap::SharedBits& bits : holes.shared_bits) {
    for (const std::size_t offset : bits.set) {
      for (std::size_t i = 0; i < kPlaneSlices; ++i)
        alike[i] = alike[i] & load(pack.first[offset], i * kSliceWords);
    }
    for (const std::size_t offset : bits.clear) {
      for (std::size_t i = 0; i < kPlaneSlices; ++i)
        alike[i] = hn::AndNot(load(pack.first[offset], i * kSliceWords), alike[i]);
    }
    Slice any = no_bits();
    for (const Slice slice : alike) any = any | slice;
    if (hn::AllTrue(SliceTag(), any == no_bits())) return false;
  }
  return true;
}

inline void look_up_holes(const BoardPlan& plan, WalkerBlock::Pack pack, Plane* wires) {
  // With more walkers than this near holes, the exact map is the quicker way.
  constexpr std::uint64_t kMostNear = kPackWalks / 4;
  const HoleMap& holes = *plan.holes;
  if (holes.tiles) {
    Slices<kPlaneSlices> near;
    if (find_in_tiles(*holes.tiles, pack, pack[0], wires, near) <= kMostNear) {
      for (std::size_t i = 0; i < kPlaneSlices; ++i)
        look_up_few(plan, pack, near[i], i * kSliceWords);
      return;
    }
  }
  apply(holes.exact, pack.from(1), wires);
  const Plane& blocked = wires[holes.exact.outputs.front()];
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords)
    store(hn::AndNot(load(blocked, word), load(pack[0], word)), pack[0], word);
}

HWY_INLINE void lose_on_holes(const BoardPlan& plan, WalkerBlock::Pack pack, Plane* wires) {
  if (any_has_the_shared_bits(*plan.holes, pack)) look_up_holes(plan, pack, wires);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
