// Steps of any piece.
#if defined(KNIGHTWALK_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_MOVES_INL
#undef KNIGHTWALK_MOVES_INL
#else
#define KNIGHTWALK_MOVES_INL
#endif

#include <hwy/highway.h>

#include "sim/src/sliced/plane_map-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// Adds the offset on the wires named by `offset` to a coordinate, and loses who leaves the board.
HWY_INLINE void shift(const CoordinatePlan& axis, WalkerBlock::Pack coordinate, const Plane* wires,
                      const std::uint16_t* offset, Plane& alive) {
  const int bits = axis.bits;
  const Plane* const headroom = axis.headroom.data();
  Slices<kPlaneSlices> carry;
  Slices<kPlaneSlices> past_edge;
  for (std::size_t i = 0; i < kPlaneSlices; ++i) carry[i] = past_edge[i] = no_bits();
  for (int bit = 0; bit < bits; ++bit) {
    const Plane& addend = wires[offset[bit]];
    const Slice room = load(headroom[bit], 0);
    for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords) {
      const Slice old = load(coordinate[bit], word);
      const Slice added = load(addend, word);
      const Slice sum = hn::Xor3(old, added, carry[i]);
      carry[i] = majority(old, added, carry[i]);
      past_edge[i] = majority(sum, room, past_edge[i]);
      store(sum, coordinate[bit], word);
    }
  }
  const Plane& sign = wires[offset[bits]];
  for (std::size_t i = 0, word = 0; i < kPlaneSlices; ++i, word += kSliceWords) {
    // The sum fits the bits if the carry cancels the offset's sign.
    const Slice lost = past_edge[i] | (carry[i] ^ load(sign, word));
    store(hn::AndNot(lost, load(alive, word)), alive, word);
  }
}

inline void step_pack(const BoardPlan& plan, WalkerBlock::Pack pack, Workspace& work) {
  Plane& alive = pack[0];
  const WalkerBlock::Pack position = pack.from(1);
  Plane* const wires = work.wires.data();

  draw(plan.moves, work.draws_for_all ? wires[1] : alive, work);
  const std::uint16_t* const col_offset = plan.moves.outcome.outputs.data();
  shift(plan.cols, position, wires, col_offset, alive);
  shift(plan.rows, position.from(plan.cols.bits), wires, col_offset + plan.cols.bits + 1, alive);
}

inline void advance_any_piece(const BoardPlan& plan, Workspace& work,
                              std::span<std::uint64_t> alive_after, unsigned counted) {
  SurvivorCounter counter(alive_after.size(), counted);
  for (std::size_t index = 0; index < work.walkers.packs(); ++index) {
    const WalkerBlock::Pack pack = work.walkers.pack(index);
    for (std::size_t step = 0; step < alive_after.size(); ++step) {
      step_pack(plan, pack, work);
      if (plan.holes) lose_on_holes(plan, pack, work.wires.data());
      counter.add(step, pack[0]);
    }
  }
  counter.write_to(alive_after);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
