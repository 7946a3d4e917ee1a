#include "sim/src/steppers/listed.hpp"

#include <bit>
#include <utility>

#include "sim/src/random/alias_table.hpp"

namespace knightwalk::sim_detail {
namespace {

constexpr auto kFailed = static_cast<AliasRows::Walker>(Fate::fails);
constexpr auto kSucceeded = static_cast<AliasRows::Walker>(Fate::succeeds);

std::uint32_t width_of(const Chain::Row& row) {
  return std::bit_ceil(static_cast<std::uint32_t>(row.to.size()) + (row.leak > 0 ? 1 : 0));
}

Fate fate_of(const Chain& chain, State state) {
  if (chain.kind(state) != StateKind::open)
    return chain.kind(state) == StateKind::target ? Fate::succeeds : Fate::fails;
  const Chain::Row row = chain.row(state);
  if (row.leak > 0 || row.to.size() > 1 || row.to.front() != state) return Fate::goes_on;
  // A walk stays there for ever.
  return chain.has_targets() ? Fate::fails : Fate::succeeds;
}

}  // namespace

AliasRows::AliasRows(std::span<const Fate> fates, const std::function<Chain::Row(State)>& row_of)
    : walkers_(fates.size()) {
  // By the logarithm of the width: first the slots that such rows take, and then the next place.
  std::array<std::uint32_t, 32> places{};
  for (State state = 0; state < fates.size(); ++state) {
    if (fates[state] != Fate::goes_on) continue;
    // Until the rows are placed, this holds their widths.
    walkers_[state] = width_of(row_of(state));
    places[std::countr_zero(walkers_[state])] += walkers_[state];
  }
  std::uint32_t size = 1;
  for (std::uint32_t bits = 0; bits < places.size(); ++bits) {
    if (places[bits] == 0) continue;
    size = (((size - 1) >> bits) + 1) << bits;
    size += std::exchange(places[bits], size);
  }
  slots_.resize(size);
  for (State state = 0; state < fates.size(); ++state) {
    const std::uint32_t width = std::exchange(walkers_[state], static_cast<Walker>(fates[state]));
    if (fates[state] != Fate::goes_on) continue;
    walkers_[state] = 2 * (places[std::countr_zero(width)] += width) - width;
  }

  AliasPairing pairing;
  std::vector<double> weights;
  for (State state = 0; state < fates.size(); ++state) {
    if (fates[state] != Fate::goes_on) continue;
    const Chain::Row row = row_of(state);
    const std::uint32_t width = width_of(row);
    weights.assign(row.weights.begin(), row.weights.end());
    if (row.leak > 0) weights.push_back(row.leak);
    const auto walker_of = [&](std::size_t i) {
      return i < row.to.size() ? walkers_[row.to[i]] : kFailed;
    };
    pairing.pair(
        weights, width, [&](std::size_t slot, double share, std::size_t own, std::size_t other) {
          const double units = share * 0x1p31 / width;
          const auto whole = static_cast<std::uint32_t>(units);
          slots_[(walkers_[state] - width) / 2 + slot] = {whole * 2 * width,
                                                          {walker_of(own), walker_of(other)},
                                                          static_cast<float>(units - whole)};
        });
  }
}

Census AliasRows::begin(std::span<Walker> walkers, ListedStarts starts, RandomWords& random) const {
  Census found;
  for (std::size_t i = 0; i < walkers.size(); ++i) {
    const Walker walker = walkers_[starts.any(random)];
    walkers[found.going] = walker;
    found.going += walker > kSucceeded ? 1 : 0;
    found.succeeded += walker == kSucceeded ? 1 : 0;
  }
  return found;
}

Census AliasRows::step(std::span<Walker> walkers, RandomWords& random) const {
  // Copies stay in registers.
  RandomWords words = random;
  const Slot* const slots = slots_.data();
  Walker* kept = walkers.data();
  std::size_t succeeded = 0;
  const auto move = [&](Walker walker, std::uint32_t draw) __attribute__((always_inline)) {
    const std::uint32_t low = walker ^ (walker - 1);
    const Slot& slot = slots[((walker & ~low) | (draw & low)) / 2];
    bool is_second = draw >= slot.threshold;
    if ((draw ^ slot.threshold) <= low) [[unlikely]]
      is_second = words.fraction() >= slot.rest;
    const Walker next = slot.next[is_second ? 1 : 0];
    // The settled are dropped without a branch.
    *kept = next;
    kept += next > kSucceeded ? 1 : 0;
    succeeded += next == kSucceeded ? 1 : 0;
  };
  std::size_t i = 0;
  for (; i + 1 < walkers.size(); i += 2) {
    const std::uint64_t word = words.next();
    move(walkers[i], static_cast<std::uint32_t>(word));
    move(walkers[i + 1], static_cast<std::uint32_t>(word >> 32U));
  }
  if (i < walkers.size()) move(walkers[i], static_cast<std::uint32_t>(words.next()));
  random = words;
  return {static_cast<std::size_t>(kept - walkers.data()), succeeded};
}

ChainStepper::ChainStepper(const Model& model)
    : ListedStepper(model), chain_(model.as<ChainModel>()->chain) {
  fates_.reserve(chain_.states());
  for (State state = 0; state < chain_.states(); ++state) fates_.push_back(fate_of(chain_, state));
  for (State state = 0; state < chain_.states(); ++state) {
    if (chain_.kind(state) != StateKind::open) continue;
    const Chain::Row next = chain_.row(state);
    const std::size_t loop = self_loop(state, next);
    if (loop < next.to.size() && next.weights[loop] > 0.95 * next.total)
      (fates_[state] == Fate::goes_on ? has_long_stays_ : has_endless_stays_) = true;
  }
  if (chain_.is_first_return()) add_twins();
}

}  // namespace knightwalk::sim_detail
