// The knight on a board without holes. Three random bits are a move: which axis takes the short
// leg, and the direction on each axis.
#if defined(KNIGHTWALK_KNIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNIGHTWALK_KNIGHT_INL
#undef KNIGHTWALK_KNIGHT_INL
#else
#define KNIGHTWALK_KNIGHT_INL
#endif

#include <hwy/highway.h>

#include "sim/src/walkers/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {

inline constexpr std::size_t kBitsPerMove = 3;

/// Takes kSteps on one axis, and says who is off the board after each.
///
/// It goes through the steps for one bit of the coordinate, and then for the next. So only the
/// carries need registers, however many bits there are.
template <std::size_t kSteps, bool kIsRow>
HWY_INLINE void leap(const CoordinatePlan& axis, WalkerBlock::Pack coordinate, const Plane* moves,
                     std::size_t word, Slice* off) {
  Slices<kSteps> backwards;
  Slices<kSteps> flip;
  Slice bit = load(coordinate[0], word);
  HWY_UNROLL(8)
  for (std::size_t step = 0; step < kSteps; ++step) {
    const Slice wide = load(moves[kBitsPerMove * step], word);
    const Slice by_one = kIsRow ? wide : hn::Not(wide);
    backwards[step] = load(moves[kBitsPerMove * step + (kIsRow ? 2 : 1)], word);
    // A flip passes on through set bits when adding, and through clear bits when subtracting.
    flip[step] = hn::Not(by_one) | (bit ^ backwards[step]);
    bit = bit ^ by_one;
    off[step] = bit | load(axis.is_even, 0);
  }
  store(bit, coordinate[0], word);

  const auto pass_through = [&](int place, auto edge_test) HWY_ATTR {
    bit = load(coordinate[place], word);
    HWY_UNROLL(8)
    for (std::size_t step = 0; step < kSteps; ++step) {
      const Slice before = bit;
      bit = bit ^ flip[step];
      flip[step] = where_differing(flip[step], before, backwards[step]);
      off[step] = edge_test(off[step], bit);
    }
    store(bit, coordinate[place], word);
  };
  const int bits = axis.bits;
  const unsigned needed = axis.needed_bits;
  const unsigned enough = axis.enough_bit;
  for (int place = 1; place < bits; ++place) {
    if ((needed >> place & 1U) != 0) {
      pass_through(place, [](Slice so_far, Slice now) HWY_ATTR { return so_far & now; });
    } else if ((enough >> place & 1U) != 0) {
      pass_through(place, [](Slice so_far, Slice now) HWY_ATTR { return so_far | now; });
    } else {
      pass_through(place, [](Slice so_far, Slice /*now*/) HWY_ATTR { return so_far; });
    }
  }
  // The bit above those that are held is always clear, so it is what flips it.
  if (needed >> bits != 0) {
    HWY_UNROLL(8)
    for (std::size_t step = 0; step < kSteps; ++step) off[step] = flip[step];
  } else if (enough >> bits != 0) {
    HWY_UNROLL(8)
    for (std::size_t step = 0; step < kSteps; ++step) off[step] = off[step] | flip[step];
  }
}

template <std::size_t kSteps>
void advance_knights_by(const Plan& plan, Workspace& work, std::span<std::uint64_t> alive_after,
                        unsigned counted) {
  SurvivorCounter counter(alive_after.size(), counted);
  const WalkerBlock::Pack first = work.walkers.pack(0);
  const std::size_t packs = work.walkers.packs();
  const std::size_t col_bits = plan.cols.bits;
  for (std::size_t index = 0; index < packs; ++index) {
    const WalkerBlock::Pack pack{first.first + index};
    const Plane* moves = take(work.random, kBitsPerMove * alive_after.size());
    for (std::size_t done = 0; done < alive_after.size();
         done += kSteps, moves += kBitsPerMove * kSteps) {
      for (std::size_t word = 0; word < kPlaneWords; word += kSliceWords) {
        Slices<kSteps> off_sideways;
        Slices<kSteps> off_upright;
        leap<kSteps, false>(plan.cols, pack.from(1), moves, word, off_sideways);
        leap<kSteps, true>(plan.rows, pack.from(1 + col_bits), moves, word, off_upright);
        Slice alive = load(pack[0], word);
        HWY_UNROLL(8)
        for (std::size_t step = 0; step < kSteps; ++step) {
          alive = hn::AndNot(off_sideways[step] | off_upright[step], alive);
          counter.add(done + step, alive);
        }
        store(alive, pack[0], word);
      }
    }
  }
  counter.write_to(alive_after);
}

inline void advance_knights(const Plan& plan, Workspace& work, std::span<std::uint64_t> alive_after,
                            unsigned counted) {
  if (alive_after.size() == 1) return advance_knights_by<1>(plan, work, alive_after, counted);
  if (alive_after.size() == 2) return advance_knights_by<2>(plan, work, alive_after, counted);
  advance_knights_by<4>(plan, work, alive_after, counted);
}

}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
