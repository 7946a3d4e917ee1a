// The knight's steps, which need no rejection and no circuit.
#if defined(KNIGHTWALK_KNIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_KNIGHT_INL
#undef KNIGHTWALK_KNIGHT_INL
#else
#define KNIGHTWALK_KNIGHT_INL
#endif

#include <hwy/highway.h>

#include "sim/src/sliced/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

/// For a knight: which axis takes the short leg, and the direction on each axis.
inline constexpr std::size_t kBitsPerMove = 3;

/// Takes kSteps steps on one axis, and says who is off the board after each. kBits unrolls the loop
/// over the coordinate's bits, or is 0 for any number.
///
/// It goes through the steps for one bit of the coordinate, and then for the next. So only the
/// carries need registers, however many bits there are.
template <std::size_t kSteps, int kBits, bool kIsRow>
HWY_INLINE void leap_on_axis(const CoordinatePlan& axis, WalkerBlock::Pack from,
                             WalkerBlock::Pack to, const Slice* moves, std::size_t word,
                             Slice* off) {
  Slices<kSteps> flip;
  const auto backwards = [&](std::size_t step)
                             HWY_ATTR { return moves[kBitsPerMove * step + (kIsRow ? 2 : 1)]; };
  // Calls `change(step, bit)` for each step.
  const auto pass_through = [&](int place, auto change) HWY_ATTR {
    Slice bit = load(from[place], word);
    HWY_UNROLL(4)
    for (std::size_t step = 0; step < kSteps; ++step) change(step, bit);
    store(bit, to[place], word);
  };
  pass_through(0, [&](std::size_t step, Slice& bit) HWY_ATTR {
    const Slice wide = moves[kBitsPerMove * step];
    const Slice back = backwards(step);
    // A flip passes on through set bits when adding, and through clear bits when subtracting.
    if constexpr (kIsRow) {
      flip[step] = in_one_step<~kA | (kB ^ kC)>(wide, bit, back, hn::Not(wide) | (bit ^ back));
      bit = bit ^ wide;
    } else {
      flip[step] = in_one_step<kA | (kB ^ kC)>(wide, bit, back, wide | (bit ^ back));
      bit = in_one_step<~(kA ^ kB)>(bit, wide, wide, bit ^ hn::Not(wide));
    }
    off[step] = bit;
  });

  const auto carry_through = [&](int place, auto edge_test) HWY_ATTR {
    pass_through(place, [&](std::size_t step, Slice& bit) HWY_ATTR {
      const Slice before = bit;
      bit = bit ^ flip[step];
      flip[step] = where_differing(flip[step], before, backwards(step));
      off[step] = edge_test(off[step], bit);
    });
  };
  const int bits = kBits != 0 ? kBits : axis.bits;
  const unsigned needed = axis.needed_bits;
  const unsigned enough = axis.enough_bit;
  HWY_UNROLL(16)
  for (int place = 1; place < BoardPlan::kMostBits; ++place) {
    if (place == bits) break;
    if ((needed & ((2U << place) - 1)) == 1U << place) {
      carry_through(place, [](Slice /*so_far*/, Slice now) HWY_ATTR { return now; });
    } else if ((needed >> place & 1U) != 0) {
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
    for (std::size_t step = 0; step < kSteps; ++step) off[step] = flip[step];
  } else if (enough >> bits != 0) {
    HWY_UNROLL(4)
    for (std::size_t step = 0; step < kSteps; ++step) off[step] = off[step] | flip[step];
  }
}

/// Moves one slice of a pack by kSteps steps, into `to`, which may be the same pack. For each step
/// it calls `lose(step, off_sideways, off_upright)`.
template <std::size_t kSteps, int kBits>
HWY_INLINE void leap(const BoardPlan& plan, WalkerBlock::Pack from, WalkerBlock::Pack to,
                     const Slice* moves, std::size_t word, auto lose) {
  const std::size_t rows = 1 + (kBits != 0 ? kBits : plan.cols.bits);
  Slices<kSteps> sideways;
  Slices<kSteps> upright;
  leap_on_axis<kSteps, kBits, false>(plan.cols, from.from(1), to.from(1), moves, word, sideways);
  leap_on_axis<kSteps, kBits, true>(plan.rows, from.from(rows), to.from(rows), moves, word,
                                    upright);
  HWY_UNROLL(4)
  for (std::size_t step = 0; step < kSteps; ++step) lose(step, sideways[step], upright[step]);
}

template <std::size_t kSteps, int kBits>
void advance_knights_by(const BoardPlan& plan, Workspace& work,
                        std::span<std::uint64_t> alive_after, unsigned counted) {
  const std::size_t run = kSteps < 4 ? kSteps : alive_after.size();
  SurvivorCounter counter(run, counted);
  const WalkerBlock::Pack first = work.walkers.pack(0);
  const std::size_t packs = work.walkers.packs();
  for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
    RandomSlices random(work.random, word);
    for (std::size_t index = 0; index < packs; ++index) {
      const WalkerBlock::Pack pack{first.first + index};
      Slice alive = load(pack[0], word);
      for (std::size_t done = 0; done < run; done += kSteps) {
        Slices<kBitsPerMove * kSteps> moves;
        HWY_UNROLL(4)
        for (std::size_t step = 0; step < kSteps; ++step) random.draw(moves + kBitsPerMove * step);
        leap<kSteps, kBits>(plan, pack, pack, moves, word,
                            [&](std::size_t step, Slice sideways, Slice upright) HWY_ATTR {
                              alive = where_neither(alive, sideways, upright);
                              counter.add(done + step, alive);
                            });
      }
      store(alive, pack[0], word);
    }
    random.put_back(work.random, word);
  }
  counter.write_to(alive_after);
}

template <int kBits>
void advance_knights(const BoardPlan& plan, Workspace& work, std::span<std::uint64_t> alive_after,
                     unsigned counted) {
  if (alive_after.size() == 1)
    return advance_knights_by<1, kBits>(plan, work, alive_after, counted);
  if (alive_after.size() == 2)
    return advance_knights_by<2, kBits>(plan, work, alive_after, counted);
  advance_knights_by<4, kBits>(plan, work, alive_after, counted);
}

/// Long runs on the usual boards are a tenth faster with their loops unrolled.
template <int kBits = 3>
decltype(Kernels::advance) knight_kernel(const BoardPlan& plan) {
  if constexpr (kBits <= 3 && kIsUnrolled) {
    if (plan.cols.bits == kBits && plan.rows.bits == kBits) return advance_knights<kBits>;
    return knight_kernel<kBits + 2>(plan);
  }
  return advance_knights<0>;
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
