// Steps of any piece, and faster ones of the knight.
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
      if (plan.holes) lose_on_holes<1>(plan, pack, work.wires.data());
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        counter.add(step, load(pack[0], word));
      }
    }
  }
  counter.write_to(alive_after);
}

/// For a knight: which axis takes the short leg, and the direction on each axis.
inline constexpr std::size_t kBitsPerMove = 3;

/// How a kernel is laid out. It keeps four carries in registers: those of kSteps steps, for each of
/// kWidth neighbouring slices, which may reach into the next packs.
template <std::size_t kStepsAtOnce, bool kWithHoles = false, int kAxisBits = 0>
struct Layout {
  static constexpr std::size_t kSteps = kStepsAtOnce;
  static constexpr bool kHoles = kWithHoles;
  /// Of each coordinate, which unrolls the loop over them; 0 for any number.
  static constexpr int kBits = kAxisBits;
  static constexpr std::size_t kCarries = 4;
  static constexpr std::size_t kWidth = kCarries / kSteps;
  static constexpr std::size_t kPacks = std::max<std::size_t>(1, kWidth / kPlaneSlices);
};

/// Takes the steps on one axis, and says who is off the board after each, by slice and then by
/// step.
///
/// It goes through the steps for one bit of the coordinate, and then for the next. So only the
/// carries need registers, however many bits there are.
template <class L, bool kIsRow>
HWY_INLINE void leap(const CoordinatePlan& axis, WalkerBlock::Pack coordinate, const Plane* moves,
                     std::size_t word, Slice* off) {
  Slices<L::kCarries> backwards;
  Slices<L::kCarries> flip;
  // Calls `change(carry, bit)` for each step of each slice.
  const auto pass_through = [&](int place, auto change) HWY_ATTR {
    HWY_UNROLL(4)
    for (std::size_t slice = 0; slice < L::kWidth; ++slice) {
      Plane& plane = (&coordinate[place])[slice / kPlaneSlices];
      const std::size_t at = word + slice % kPlaneSlices * kSliceWords;
      Slice bit = load(plane, at);
      HWY_UNROLL(4)
      for (std::size_t step = 0; step < L::kSteps; ++step) change(slice * L::kSteps + step, bit);
      store(bit, plane, at);
    }
  };
  pass_through(0, [&](std::size_t carry, Slice& bit) HWY_ATTR {
    const std::size_t slice = carry / L::kSteps;
    const Plane* const move =
        moves + kBitsPerMove * (slice / kPlaneSlices * L::kSteps + carry % L::kSteps);
    const std::size_t at = word + slice % kPlaneSlices * kSliceWords;
    // Among holes, the three bits number the moves in their descending order, as for any piece.
    const Slice wide = L::kHoles ? load(move[1], at) ^ load(move[2], at) : load(move[0], at);
    const Slice by_one = kIsRow ? wide : hn::Not(wide);
    constexpr std::size_t kSideways = L::kHoles ? 0 : 1;
    backwards[carry] = load(move[kIsRow ? 2 : kSideways], at);
    // A flip passes on through set bits when adding, and through clear bits when subtracting.
    flip[carry] = hn::Not(by_one) | (bit ^ backwards[carry]);
    bit = bit ^ by_one;
    off[carry] = bit | load(axis.is_even, 0);
  });

  const auto carry_through = [&](int place, auto edge_test) HWY_ATTR {
    pass_through(place, [&](std::size_t carry, Slice& bit) HWY_ATTR {
      const Slice before = bit;
      bit = bit ^ flip[carry];
      flip[carry] = where_differing(flip[carry], before, backwards[carry]);
      off[carry] = edge_test(off[carry], bit);
    });
  };
  const int bits = L::kBits != 0 ? L::kBits : axis.bits;
  const unsigned needed = axis.needed_bits;
  const unsigned enough = axis.enough_bit;
  HWY_UNROLL(8)
  for (int place = 1; place < bits; ++place) {
    if ((needed >> place & 1U) != 0) {
      carry_through(place, [](Slice so_far, Slice now) HWY_ATTR { return so_far & now; });
    } else if ((enough >> place & 1U) != 0) {
      carry_through(place, [](Slice so_far, Slice now) HWY_ATTR { return so_far | now; });
    } else {
      carry_through(place, [](Slice so_far, Slice /*now*/) HWY_ATTR { return so_far; });
    }
  }
  // The bit above those that are held is always clear, so it is what flips it.
  if (needed >> bits != 0) {
    HWY_UNROLL(4)
    for (std::size_t carry = 0; carry < L::kCarries; ++carry) off[carry] = flip[carry];
  } else if (enough >> bits != 0) {
    HWY_UNROLL(4)
    for (std::size_t carry = 0; carry < L::kCarries; ++carry) off[carry] = off[carry] | flip[carry];
  }
}

template <class L>
void advance_knights_by(const BoardPlan& plan, Workspace& work,
                        std::span<std::uint64_t> alive_after, unsigned counted) {
  const std::size_t run = L::kSteps < L::kCarries ? L::kSteps : alive_after.size();
  SurvivorCounter counter(run, counted);
  const WalkerBlock::Pack first = work.walkers.pack(0);
  const std::size_t packs = work.walkers.packs();
  const std::size_t col_bits = L::kBits != 0 ? L::kBits : plan.cols.bits;

  for (std::size_t spare = packs; spare % L::kPacks != 0; ++spare) first.first[spare] = {};
  for (std::size_t index = 0; index < packs; index += L::kPacks) {
    const WalkerBlock::Pack pack{first.first + index};
    const Plane* moves = L::kPacks == 1
                             ? take(work.random, kBitsPerMove * run)
                             : take_for_each(work.random, kBitsPerMove * run,
                                             std::min(L::kPacks, packs - index), L::kPacks);
    for (std::size_t done = 0; done < run; done += L::kSteps, moves += kBitsPerMove * L::kSteps) {
      for (std::size_t word = 0; word < kPlaneWords; word += L::kWidth * kSliceWords) {
        Slices<L::kCarries> off_sideways;
        Slices<L::kCarries> off_upright;
        leap<L, false>(plan.cols, pack.from(1), moves, word, off_sideways);
        leap<L, true>(plan.rows, pack.from(1 + col_bits), moves, word, off_upright);
        HWY_UNROLL(4)
        for (std::size_t slice = 0; slice < L::kWidth; ++slice) {
          Plane& plane = pack.first[slice / kPlaneSlices];
          const std::size_t at = word + slice % kPlaneSlices * kSliceWords;
          Slice alive = load(plane, at);
          HWY_UNROLL(4)
          for (std::size_t step = 0; step < L::kSteps; ++step) {
            const std::size_t carry = slice * L::kSteps + step;
            alive = hn::AndNot(off_sideways[carry] | off_upright[carry], alive);
            if (!L::kHoles) counter.add(done + step, alive);
          }
          store(alive, plane, at);
        }
      }
    }
    if constexpr (L::kHoles) {
      lose_on_holes<L::kPacks>(plan, pack, work.wires.data());
      for (std::size_t slice = 0; slice < L::kPacks * kPlaneSlices; ++slice)
        counter.add(0, load(pack.first[slice / kPlaneSlices], slice % kPlaneSlices * kSliceWords));
    }
  }
  counter.write_to(alive_after);
}

template <int kBits>
void advance_knights(const BoardPlan& plan, Workspace& work, std::span<std::uint64_t> alive_after,
                     unsigned counted) {
  if (alive_after.size() == 1)
    return advance_knights_by<Layout<1>>(plan, work, alive_after, counted);
  if (alive_after.size() == 2)
    return advance_knights_by<Layout<2>>(plan, work, alive_after, counted);
  advance_knights_by<Layout<4, false, kBits>>(plan, work, alive_after, counted);
}

/// Long runs on the usual boards are a tenth faster with their loops unrolled.
template <int kBits = 4>
decltype(Kernels::advance) knight_kernel(const BoardPlan& plan) {
  // Among holes, a run is always one step.
  if (plan.holes) return advance_knights_by<Layout<1, true>>;
  if constexpr (kBits <= 8 && kIsUnrolled) {
    if (plan.cols.bits == kBits && plan.rows.bits == kBits) return advance_knights<kBits>;
    return knight_kernel<kBits + 1>(plan);
  }
  return advance_knights<0>;
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
