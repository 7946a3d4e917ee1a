/// Walker's alias method, which draws from any weights with one random word and one look-up.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace knightwalk::sim_detail {

/// Vose's way to give each of `width` slots one choice, or two. It keeps its scratch space.
class AliasPairing {
 public:
  /// Calls `set(slot, share, own, other)`, where `share` is the chance of the first. Some weight
  /// must be above 0.
  template <class Set>
  void pair(std::span<const double> weights, std::size_t width, Set set) {
    const double per_slot = std::accumulate(weights.begin(), weights.end(), 0.0) / width;
    fills_.assign(width, 0);
    short_.clear();
    long_.clear();
    for (std::size_t i = 0; i < width; ++i) {
      if (i < weights.size()) fills_[i] = weights[i] / per_slot;
      (fills_[i] < 1 ? short_ : long_).push_back(i);
    }
    const auto fill = [&](std::size_t slot, std::size_t own, std::size_t other) {
      set(slot, own == other ? 0 : fills_[slot], own, other);
    };
    // The last donor stays, to make up for rounding: a choice of weight 0 must never be drawn.
    while (!short_.empty() && !long_.empty()) {
      const std::size_t slot = short_.back();
      const std::size_t donor = long_.back();
      short_.pop_back();
      fill(slot, fills_[slot] > 0 ? slot : donor, donor);
      fills_[donor] = (fills_[donor] + fills_[slot]) - 1;
      if (fills_[donor] < 1 && long_.size() > 1) {
        long_.pop_back();
        short_.push_back(donor);
      }
    }
    for (const std::size_t slot : long_) fill(slot, slot, slot);
    for (const std::size_t slot : short_) fill(slot, slot, slot);
  }

 private:
  std::vector<double> fills_;
  std::vector<std::size_t> short_;
  std::vector<std::size_t> long_;
};

/// Holds rows of equally many weights. The chances are exact but for the rounding of doubles.
template <class Outcome>
class AliasTable {
 public:
  struct Slot {
    std::uint64_t threshold = 0;
    std::array<Outcome, 2> outcomes{};
  };

  /// What a loop of draws keeps in registers.
  struct View {
    const Slot* slots;
    int bits;

    [[nodiscard]] const Outcome& draw(std::uint32_t row, std::uint64_t word) const {
      const std::uint64_t turned = std::rotl(word, bits);
      const Slot& slot = slots[row + (turned & ((1U << bits) - 1))];
      return slot.outcomes[turned < slot.threshold ? 0 : 1];
    }
  };

  explicit AliasTable(std::size_t choices)
      : bits_(std::max(1, static_cast<int>(std::bit_width(choices - 1)))) {}

  /// Returns the new row's name, for draw(). Some weight must be above 0.
  template <class OutcomeOf>
  std::uint32_t add_row(std::span<const double> weights, OutcomeOf outcome_of) {
    const std::size_t first = slots_.size();
    const std::size_t width = std::size_t{1} << bits_;
    slots_.resize(first + width);
    pairing_.pair(weights, width,
                  [&](std::size_t slot, double share, std::size_t own, std::size_t other) {
                    slots_[first + slot] = {static_cast<std::uint64_t>(share * 0x1p64),
                                            {outcome_of(own), outcome_of(other)}};
                  });
    return static_cast<std::uint32_t>(first);
  }

  /// It lasts until the next row is added.
  [[nodiscard]] View view() const { return {slots_.data(), bits_}; }
  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(Slot); }
  void clear() { slots_.clear(); }

 private:
  int bits_;
  std::vector<Slot> slots_;
  AliasPairing pairing_;
};

}  // namespace knightwalk::sim_detail
