#include "sim/src/alias/rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "knightwalk/base/portable_math.hpp"
#include "sim/src/random/alias_table.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Turns each width into the address of a row, and skips those of 0. The first `reserved` slots
/// stay free. Returns how many slots there are.
std::uint32_t place_rows(std::span<std::uint32_t> widths, std::uint32_t reserved) {
  // By the logarithm of the width: first the slots that such rows take, and then the next place.
  std::array<std::uint32_t, 32> places{};
  for (const std::uint32_t width : widths) {
    if (width > 0) places[std::countr_zero(width)] += width;
  }
  std::uint32_t size = reserved;
  for (std::uint32_t bits = 0; bits < places.size(); ++bits) {
    if (places[bits] == 0) continue;
    size = (((size - 1) >> bits) + 1) << bits;
    size += std::exchange(places[bits], size);
  }
  for (std::uint32_t& width : widths) {
    if (width > 0) width = 2 * (places[std::countr_zero(width)] += width) - width;
  }
  return size;
}

/// Fills the slots of the row at that address.
void fill_slots(AliasRows& rows, AliasRows::Walker address, const Chain::Row& row,
                std::span<const double> weights, AliasPairing& pairing) {
  const std::uint32_t width = address & -address;
  const double scale = std::uint64_t{1} << std::popcount(rows.compared_mask);
  const auto walker_of = [&](std::size_t i) {
    return i < row.to.size() ? rows.walkers[row.to[i]] : AliasRows::kFailed;
  };
  pairing.pair(
      weights, width, [&](std::size_t slot, double share, std::size_t own, std::size_t other) {
        const auto whole = static_cast<std::uint32_t>(share * scale);
        const auto threshold = static_cast<std::uint32_t>(std::uint64_t{whole}
                                                          << std::countr_zero(rows.compared_mask));
        const std::uint32_t first = walker_of(own) | (threshold & ~rows.walker_mask);
        const std::uint32_t second = walker_of(other) | threshold << rows.spare_bits;
        const std::size_t place = (address - width) / 2 + slot;
        rows.slots[place] = first | std::uint64_t{second} << 32U;
        rows.rests[place] = share * scale - whole;
      });
}

}  // namespace

std::optional<LongStay> long_stay_in(State state, const Chain::Row& row) {
  LongStay stay{static_cast<std::size_t>(std::ranges::find(row.to, state) - row.to.begin()),
                row.leak};
  if (stay.loop == row.to.size() || row.weights[stay.loop] <= 0.98 * row.total) return std::nullopt;
  for (std::size_t i = 0; i < row.to.size(); ++i)
    stay.leaving += i != stay.loop ? row.weights[i] : 0;
  return stay;
}

AliasRows::AliasRows(std::span<const Fate> fates, const std::function<Chain::Row(State)>& row_of,
                     bool draws_stays)
    : walkers(fates.size()) {
  std::vector<State> staying;
  std::uint32_t widest = 1;
  for (State state = 0; state < fates.size(); ++state) {
    if (fates[state] != Fate::goes_on) continue;
    const Chain::Row row = row_of(state);
    walkers[state] = std::bit_ceil(row.to.size() + (row.leak > 0 ? 1 : 0));
    widest = std::max(widest, walkers[state]);
    const std::optional<LongStay> stay = draws_stays ? long_stay_in(state, row) : std::nullopt;
    if (!stay || stay->leaving == 0) continue;
    staying.push_back(state);
    stays.push_back({portable_log1p(-stay->leaving / row.total)});
  }
  first_row += stays.size();
  slots.resize(place_rows(walkers, first_row / 2));
  rests.resize(slots.size());
  for (std::size_t i = 0; i < stays.size(); ++i)
    stays[i].leaving = std::exchange(walkers[staying[i]], kFirstStay + i);
  for (State state = 0; state < fates.size(); ++state) {
    if (fates[state] == Fate::succeeds) walkers[state] = kSucceeded;
  }
  has_events = !stays.empty() || std::ranges::count(fates, Fate::succeeds) > 0;

  spare_bits = std::min(std::countl_zero(static_cast<Walker>(2 * slots.size() - 1)), 16);
  walker_mask = ~Walker{0} >> spare_bits;
  const int compared_bits = std::min(2 * spare_bits, std::countl_zero(widest));
  compared_mask = ~(~std::uint32_t{0} >> compared_bits);

  AliasPairing pairing;
  std::vector<double> weights;
  for (State state = 0; state < fates.size(); ++state) {
    if (fates[state] != Fate::goes_on) continue;
    const Chain::Row row = row_of(state);
    weights.assign(row.weights.begin(), row.weights.end());
    if (row.leak > 0) weights.push_back(row.leak);
    Walker address = walkers[state];
    if (address < first_row) {
      address = stays[address - kFirstStay].leaving;
      weights[std::ranges::find(row.to, state) - row.to.begin()] = 0;
    }
    fill_slots(*this, address, row, weights, pairing);
  }
}

}  // namespace knightwalk::sim_detail
