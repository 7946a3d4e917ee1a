#include "sim/src/alias/timed_crowd.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/src/alias/timed_kernels.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/src/random/exponential.hpp"
#include "sim/src/sliced/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {
namespace {

HWY_NOINLINE void advance_singly(const TimedRows& rows, TimedWalkers& walkers, std::size_t first,
                                 std::size_t end) {
  const Exponential& exponential = Exponential::shared();
  const AliasRows::View alias = rows.alias.view();
  const double* const mean_stays = rows.mean_stays.data();
  std::size_t going = walkers.going;
  std::size_t decided = walkers.decided;
  for (std::size_t i = first; i < end; ++i) {
    SplitMix random{walkers.random[i]};
    const auto at = static_cast<AliasRows::Walker>(walkers.at[i]);
    const double clock = walkers.clock[i] + exponential(random) * mean_stays[at / 2];
    const AliasRows::Walker next =
        alias.next(at, static_cast<std::uint32_t>(random.next()), random);
    // The next event's tables arrive while the other walkers take their turns.
    __builtin_prefetch(mean_stays + next / 2);
    __builtin_prefetch(alias.slots + next / 2);
    walkers.clock[going] = walkers.decided_at[decided] = clock;
    walkers.random[going] = random.state;
    walkers.at[going] = next;
    going +=
        static_cast<int>(clock <= walkers.until) & static_cast<int>(next >= rows.alias.first_row);
    decided += next == walkers.deciding ? 1 : 0;
  }
  walkers.going = going;
  walkers.decided = decided;
}

// Two lanes do not pay for multiplying by halves.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr std::size_t kChunk = 128;

HWY_INLINE Slice all(std::uint64_t word) { return hn::Set(SliceTag(), word); }

/// The word that SplitMix gives on reaching that state.
HWY_INLINE Slice mixed(Slice state) {
  state = (state ^ hn::ShiftRight<30>(state)) * all(SplitMix::kFirstFactor);
  state = (state ^ hn::ShiftRight<27>(state)) * all(SplitMix::kSecondFactor);
  return state ^ hn::ShiftRight<31>(state);
}

/// The random words of a chunk's events, and what the tables hold for them.
struct alignas(Plane) Draws {
  std::array<std::uint64_t, kChunk> for_time;
  std::array<std::uint64_t, kChunk> for_successor;
  std::array<std::uint64_t, kChunk> places;
  std::array<std::uint64_t, kChunk> slots;
  std::array<double, kChunk> mean_stays;
  /// Of a layer and the one above it.
  std::array<double, 2 * kChunk> widths;
};

HWY_INLINE void draw(const TimedRows& rows, const std::uint64_t* random, const std::uint64_t* at,
                     std::size_t count, Draws& draws) {
  const SliceTag tag;
  for (std::size_t i = 0; i < count; i += kSliceWords) {
    const Slice state = hn::Load(tag, random + i) + all(SplitMix::kStride);
    const Slice word = mixed(state + all(SplitMix::kStride));
    const Slice walker = hn::Load(tag, at + i);
    const Slice twice = select(walker ^ (walker - all(1)), word, walker);
    hn::Store(mixed(state), tag, &draws.for_time[i]);
    hn::Store(word, tag, &draws.for_successor[i]);
    hn::Store(hn::ShiftRight<1>(twice), tag, &draws.places[i]);
  }
  // Plain loads are quicker than a gather, and `volatile` keeps the compiler from making one.
  const volatile std::uint64_t* const slots = rows.alias.slots.data();
  const double* const mean_stays = rows.mean_stays.data();
  const double* const widths = Exponential::shared().widths();
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < count; ++i) {
    draws.slots[i] = slots[draws.places[i]];
    draws.mean_stays[i] = mean_stays[at[i] / 2];
    std::memcpy(&draws.widths[2 * i], widths + draws.for_time[i] % Exponential::kLayers,
                2 * sizeof(double));
  }
}

/// Does what advance_singly() would, for as many whole vectors as there are. Returns how far it
/// came.
std::size_t advance_by_vectors(const TimedRows& rows, TimedWalkers& walkers, std::size_t first,
                               std::size_t end) {
  const SliceTag tag;
  const hn::Rebind<double, SliceTag> reals;
  const hn::RebindToSigned<SliceTag> integers;
  // AVX2 compares only signed lanes, and these hold 32 bits.
  const auto is_below = [&](Slice a, Slice b) HWY_ATTR {
    return hn::RebindMask(tag, hn::BitCast(integers, a) < hn::BitCast(integers, b));
  };
  const std::size_t count = (end - first) / kSliceWords * kSliceWords;
  Draws draws;  // NOLINT(*-member-init): written first
  draw(rows, &walkers.random[first], &walkers.at[first], count, draws);

  const AliasRows::View alias = rows.alias.view();
  const Slice chance_mask = all(~alias.walker_mask);
  const Slice last_fate = all(rows.alias.first_row - 1);
  const Slice deciding = all(walkers.deciding);
  const auto until = hn::Set(reals, walkers.until);
  for (std::size_t i = 0, from = first; i < count; i += kSliceWords, from += kSliceWords) {
    // RandomWords::fraction_of() to the last bit, without converting an integer.
    const auto from_one = hn::BitCast(reals, hn::ShiftRight<12>(hn::Load(tag, &draws.for_time[i])));
    const auto fraction = hn::Or(from_one, hn::Set(reals, 1)) - hn::Set(reals, 1 - 0x1p-53);
    const auto lower = hn::Load(reals, &draws.widths[2 * i]);
    const auto upper = hn::Load(reals, &draws.widths[2 * i + kSliceWords]);
    const auto stay = fraction * hn::ConcatEven(reals, upper, lower);
    const auto is_on_rim = hn::RebindMask(tag, stay >= hn::ConcatOdd(reals, upper, lower));

    const Slice slot = hn::Load(tag, &draws.slots[i]);
    const Slice second = hn::ShiftRight<32>(slot);
    const Slice threshold =
        (slot & chance_mask) | hn::ShiftRightSame(second & chance_mask, alias.spare_bits);
    const Slice compared = hn::Load(tag, &draws.for_successor[i]) & all(alias.compared_mask);
    if (!hn::AllFalse(tag, hn::Or(is_on_rim, compared == threshold))) [[unlikely]] {
      advance_singly(rows, walkers, from, from + kSliceWords);
      continue;
    }
    const Slice next =
        hn::IfThenElse(is_below(compared, threshold), slot, second) & all(alias.walker_mask);
    const auto clock =
        hn::Load(reals, &walkers.clock[from]) + stay * hn::Load(reals, &draws.mean_stays[i]);
    const Slice random = hn::Load(tag, &walkers.random[from]) + all(2 * SplitMix::kStride);
    const auto goes_on = hn::And(hn::RebindMask(tag, clock <= until), is_below(last_fate, next));
    const std::size_t going = walkers.going;
    store_picked(clock, hn::RebindMask(reals, goes_on), reals, &walkers.clock[going]);
    store_picked(random, goes_on, tag, &walkers.random[going]);
    walkers.going = going + store_picked(next, goes_on, tag, &walkers.at[going]);
    walkers.decided += store_picked(clock, hn::RebindMask(reals, next == deciding), reals,
                                    &walkers.decided_at[walkers.decided]);
  }
  return first + count;
}
#endif

void advance_all(const TimedRows& rows, TimedWalkers& walkers) {
  const std::size_t end = std::exchange(walkers.going, 0);
  walkers.decided = 0;
  std::size_t first = 0;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  while (first + kSliceWords <= end)
    first = advance_by_vectors(rows, walkers, first, std::min(first + kChunk, end));
#endif
  advance_singly(rows, walkers, first, end);
}

}  // namespace
}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "knightwalk/base/simd_dispatch.hpp"

namespace knightwalk::sim_detail {

HWY_EXPORT(advance_all);

TimedKernel timed_kernel_for([[maybe_unused]] InstructionSet set) {
  return KNIGHTWALK_DISPATCH(advance_all, set);
}

}  // namespace knightwalk::sim_detail
#endif
