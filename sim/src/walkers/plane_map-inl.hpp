// Applies plane maps and samplers to a pack.
#if defined(KNIGHTWALK_PLANE_MAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_PLANE_MAP_INL
#undef KNIGHTWALK_PLANE_MAP_INL
#else
#define KNIGHTWALK_PLANE_MAP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "sim/src/walkers/random-inl.hpp"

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
  const PlaneMap::Gate* gate = map.gates.data();
  for (int bit = 0; bit < map.input_bits; ++bit) {
    Slices<kPlaneSlices> choice;
    for (std::size_t i = 0; i < kPlaneSlices; ++i) choice[i] = load(input[bit], i * kSliceWords);
    for (const auto* const end = gate + map.gates_of_bit[bit]; gate != end; ++gate, ++output) {
      const Plane& if_set = wires[gate->if_set];
      const Plane& if_clear = wires[gate->if_clear];
      for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords)
        store(select(choice[i], load(if_set, word), load(if_clear, word)), *output, word);
    }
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

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
