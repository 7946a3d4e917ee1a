// Applies plane maps and lotteries to a pack.
#if defined(KNIGHTWALK_PLANE_MAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_PLANE_MAP_INL
#undef KNIGHTWALK_PLANE_MAP_INL
#else
#define KNIGHTWALK_PLANE_MAP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "walkers/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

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
inline void apply(const PlaneMap& map, const Plane* input, Plane* wires) {
  Plane* output = wires + PlaneMap::kFirstWire;
  if (map.look_up) {
    std::copy_n(input, map.input_bits, output);
    std::fill(output + map.input_bits, output + PlaneMap::kNumberBits, Plane{});
    transpose(output);
    map.look_up(output);
    transpose(output);
    return;
  }
  for (const PlaneMap::Gate gate : map.gates) {
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
      store(select(load(input[gate.input], word), load(wires[gate.if_set], word),
                   load(wires[gate.if_clear], word)),
            *output, word);
    }
    ++output;
  }
}

/// Leaves a prize for each of the living on the wires.
inline void draw(const Lottery& lottery, const Plane& alive, Workspace& work) {
  const int bits = lottery.prize.input_bits;
  std::array<Plane, PlaneMap::kNumberBits> number;  // NOLINT(*-member-init): written before read
  Plane waiting = alive;
  // A round serves the whole plane, or narrow vectors would draw fewer bits than wide ones.
  for (bool first = true, any_waiting = true; any_waiting; first = false) {
    Slice all_waiting = no_bits();
    for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
      RandomSlices random(work.generators, word);
      Slice drawing = load(waiting, word);
      for (int bit = 0; bit < bits; ++bit) {
        const Slice fresh = random.next();
        store(first ? fresh : select(drawing, fresh, load(number[bit], word)), number[bit], word);
      }
      random.save(work.generators, word);
      drawing = drawing & too_large(number.data(), lottery.headroom, word);
      store(drawing, waiting, word);
      all_waiting = all_waiting | drawing;
    }
    any_waiting = !hn::AllTrue(SliceTag(), all_waiting == no_bits());
  }
  apply(lottery.prize, number.data(), work.wires.data());
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
