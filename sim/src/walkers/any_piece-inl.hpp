// Any weighted moves, on any board.
#if defined(KNIGHTWALK_ANY_PIECE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_ANY_PIECE_INL
#undef KNIGHTWALK_ANY_PIECE_INL
#else
#define KNIGHTWALK_ANY_PIECE_INL
#endif

#include <hwy/highway.h>

#include "walkers/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::HWY_NAMESPACE {

/// Adds the offset on the wires named by `offset` to a coordinate. Returns who left the board.
HWY_INLINE Slice shift(const Axis& axis, Plane* coordinate, const Plane* wires,
                       const std::uint16_t* offset, std::size_t word) {
  const int bits = axis.bits;
  const Plane* const headroom = axis.headroom.data();
  Slice carry = no_bits();
  Slice past_edge = no_bits();
  for (int bit = 0; bit < bits; ++bit) {
    const Slice old = load(coordinate[bit], word);
    const Slice added = load(wires[offset[bit]], word);
    const Slice sum = hn::Xor3(old, added, carry);
    carry = majority(old, added, carry);
    past_edge = majority(past_edge, sum, load(headroom[bit], word));
    store(sum, coordinate[bit], word);
  }
  // The sum fits the bits if the carry cancels the offset's sign.
  return past_edge | (carry ^ load(wires[offset[bits]], word));
}

inline void step_pack(const Plan& plan, Plane* pack, Workspace& work) {
  Plane& alive = *pack;
  Plane* const position = pack + 1;
  Plane* const wires = work.wires.data();

  draw(plan.moves, alive, work);
  const std::uint16_t* const col_offset = plan.moves.prize.outputs.data();
  const std::uint16_t* const row_offset = col_offset + plan.cols.bits + 1;
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    const Slice lost = shift(plan.cols, position, wires, col_offset, word) |
                       shift(plan.rows, position + plan.cols.bits, wires, row_offset, word);
    store(hn::AndNot(lost, load(alive, word)), alive, word);
  }

  if (!plan.blocked) return;
  apply(*plan.blocked, position, wires);
  const Plane& blocked = wires[plan.blocked->outputs.front()];
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    store(hn::AndNot(load(blocked, word), load(alive, word)), alive, word);
  }
}

inline void advance_any_piece(const Plan& plan, Workspace& work,
                              std::span<std::uint64_t> alive_after) {
  Census census(alive_after.size());
  for (std::size_t index = 0; index < work.herd.packs(); ++index) {
    Plane* const pack = work.herd.pack(index);
    for (std::size_t step = 0; step < alive_after.size(); ++step) {
      step_pack(plan, pack, work);
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        census.add(step, load(*pack, word));
      }
    }
  }
  census.write_to(alive_after);
}

}  // namespace knightwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
