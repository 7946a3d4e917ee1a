#include "sim/src/alias/rows.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/src/alias/kernels.cpp"  // NOLINT(*-macro-usage)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/src/sliced/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knightwalk::sim_detail::HWY_NAMESPACE {
namespace {

using Walker = AliasRows::Walker;

constexpr std::size_t kPlaneDraws = 2 * kPlaneWords;
/// The walkers whose slots are fetched together.
constexpr std::size_t kChunk = kPlaneDraws * RandomPlanes::kPlanes / 4;

HWY_NOINLINE void step_singly(const AliasRows& rows, AliasWalkers& walkers, const Walker* from,
                              const Plane* draws, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    const std::uint64_t word = draws[i / kPlaneDraws].words[i / 2 % kPlaneWords];
    const auto draw = static_cast<std::uint32_t>(word >> i % 2 * 32);
    walkers.add(rows, rows.view().next(from[i], draw, walkers.words));
  }
}

#if HWY_TARGET == HWY_SCALAR
std::size_t step_by_vectors(const AliasRows& /*rows*/, AliasWalkers& /*walkers*/,
                            const Walker* /*from*/, const Plane* /*draws*/, std::size_t /*count*/) {
  return 0;
}
#else
/// Does what step_singly() would, for as many whole vectors as there are. Returns how far it came.
std::size_t step_by_vectors(const AliasRows& rows, AliasWalkers& walkers, const Walker* from,
                            const Plane* draws, std::size_t count) {
  const hn::Repartition<Walker, SliceTag> tag;
  constexpr std::size_t kLanes = 2 * kSliceWords;
  const auto draws_at = [&](std::size_t i) HWY_ATTR {
    return hn::BitCast(tag, load(draws[i / kPlaneDraws], i / 2 % kPlaneWords));
  };
  count -= count % kLanes;
  const auto one = hn::Set(tag, 1);
  alignas(Plane) std::array<std::uint32_t, kChunk> places;  // NOLINT(*-member-init): written first
  alignas(Plane) std::array<std::uint64_t, kChunk> slots;   // NOLINT(*-member-init)
  for (std::size_t i = 0; i < count; i += kLanes) {
    const auto walker = hn::LoadU(tag, from + i);
    const Slice low = hn::BitCast(SliceTag(), walker ^ (walker - one));
    const Slice twice =
        select(low, hn::BitCast(SliceTag(), draws_at(i)), hn::BitCast(SliceTag(), walker));
    hn::Store(hn::ShiftRight<1>(hn::BitCast(tag, twice)), tag, &places[i]);
  }
  // Plain loads are quicker than a gather, and `volatile` keeps the compiler from making one.
  const volatile std::uint64_t* const table = rows.slots.data();
  for (std::size_t i = 0; i < count; i += kLanes) {
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < kLanes; ++lane) slots[i + lane] = table[places[i + lane]];
  }

  const auto walker_mask = hn::Set(tag, rows.walker_mask);
  const auto compared_mask = hn::Set(tag, rows.compared_mask);
  const auto first_row = hn::Set(tag, rows.first_row);
  const int spare_bits = rows.spare_bits;
  const bool has_events = rows.has_events;
  Walker* const moving = walkers.moving.data();
  std::size_t moving_count = walkers.moving_count;
  for (std::size_t i = 0; i < count; i += kLanes) {
    const auto lower = hn::BitCast(tag, hn::Load(SliceTag(), &slots[i]));
    const auto upper = hn::BitCast(tag, hn::Load(SliceTag(), &slots[i + kSliceWords]));
    const auto first = hn::ConcatEven(tag, upper, lower);
    const auto second = hn::ConcatOdd(tag, upper, lower);
    const auto threshold = hn::AndNot(walker_mask, first) |
                           hn::ShiftRightSame(hn::AndNot(walker_mask, second), spare_bits);
    const auto draw = draws_at(i) & compared_mask;
    if (!hn::AllFalse(tag, draw == threshold)) [[unlikely]] {
      walkers.moving_count = moving_count;
      step_singly(rows, walkers, from, draws, i, i + kLanes);
      moving_count = walkers.moving_count;
      continue;
    }
    const auto next = hn::IfThenElse(draw < threshold, first, second) & walker_mask;
    const auto is_off_rows = next < first_row;
    moving_count += store_picked(next, hn::Not(is_off_rows), tag, moving + moving_count);
    if (!has_events) continue;
    walkers.event_count += store_picked(next, hn::And(is_off_rows, next != hn::Zero(tag)), tag,
                                        &walkers.events[walkers.event_count]);
  }
  walkers.moving_count = moving_count;
  return count;
}
#endif

void step_all(const AliasRows& rows, AliasWalkers& walkers) {
  const std::size_t all = std::exchange(walkers.moving_count, 0);
  for (std::size_t first = 0; first < all; first += kChunk) {
    const std::size_t count = std::min(kChunk, all - first);
    const Plane* const draws = take(walkers.draws, (count + kPlaneDraws - 1) / kPlaneDraws);
    const Walker* const from = &walkers.moving[first];
    step_singly(rows, walkers, from, draws, step_by_vectors(rows, walkers, from, draws, count),
                count);
  }
}

}  // namespace
}  // namespace knightwalk::sim_detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "knightwalk/base/simd_dispatch.hpp"

namespace knightwalk::sim_detail {

HWY_EXPORT(step_all);

AliasKernel alias_kernel_for([[maybe_unused]] InstructionSet set) {
  return KNIGHTWALK_DISPATCH(step_all, set);
}

}  // namespace knightwalk::sim_detail
#endif
