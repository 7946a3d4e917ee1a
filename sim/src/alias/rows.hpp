/// The rows of a listed model as alias tables, which step thousands of walkers together so that
/// their cache misses overlap.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/model/chain.hpp"
#include "sim/src/random/random_words.hpp"
#include "sim/src/sliced/kernels.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// A self-loop in which a walk stays so long that one geometric draw is quicker than its steps.
struct LongStay {
  /// Its index in the row.
  std::size_t loop = 0;
  /// The weight of all else, which is summed so that a tiny one keeps its digits.
  double leaving = 0;
};
[[nodiscard]] std::optional<LongStay> long_stay_in(State state, const Chain::Row& row);

struct AliasRows {
  /// A walker is the address of its row. A row is padded to a power of two and aligned to that, so
  /// twice its place plus its width tells both. Below `first_row` come the two settled fates, and
  /// then the `stays`, each for a walker that has just arrived there.
  using Walker = std::uint32_t;
  static constexpr auto kFailed = static_cast<Walker>(Fate::fails);
  static constexpr auto kSucceeded = static_cast<Walker>(Fate::succeeds);
  static constexpr Walker kFirstStay = 2;

  struct Stay {
    /// Of the chance to stay for one more step.
    double log_chance = 0;
    /// The row without its self-loop.
    Walker leaving = 0;
  };

  /// `row_of` is asked only for states whose walks go on.
  AliasRows(std::span<const Fate> fates, const std::function<Chain::Row(State)>& row_of,
            bool draws_stays);

  /// What a loop of draws keeps in registers.
  struct View {
    const std::uint64_t* slots;
    const double* rests;
    int spare_bits;
    std::uint32_t walker_mask;
    std::uint32_t compared_mask;

    /// A draw's low bits choose a slot, and its high bits one of the slot's two successors.
    [[nodiscard]] Walker next(Walker walker, std::uint32_t draw, auto& tie_breaker) const {
      const std::uint32_t low = walker ^ (walker - 1);
      const std::size_t place = ((walker & ~low) | (draw & low)) / 2;
      const auto first = static_cast<std::uint32_t>(slots[place]);
      const auto second = static_cast<std::uint32_t>(slots[place] >> 32U);
      const std::uint32_t threshold =
          (first & ~walker_mask) | (second & ~walker_mask) >> spare_bits;
      bool is_first = (draw & compared_mask) < threshold;
      if ((draw & compared_mask) == threshold) [[unlikely]]
        is_first = tie_breaker.fraction() < rests[place];
      // A branch would be guessed wrong half of the time.
      return static_cast<Walker>(slots[place] >> (is_first ? 0U : 32U)) & walker_mask;
    }
  };

  [[nodiscard]] View view() const {
    return {slots.data(), rests.data(), spare_bits, walker_mask, compared_mask};
  }

  /// For each state.
  std::vector<Walker> walkers;
  /// Each half holds a successor, and in its spare bits half of the first one's chance.
  std::vector<std::uint64_t> slots;
  /// The chance of the first where a draw ties with what the slot holds. So no chance is rounded.
  std::vector<double> rests;
  std::vector<Stay> stays;
  Walker first_row = kFirstStay;
  /// Whether any walker succeeds or stays.
  bool has_events = false;
  int spare_bits = 0;
  std::uint32_t walker_mask = 0;
  /// The bits of a draw that are compared with a slot's chance.
  std::uint32_t compared_mask = 0;
};

/// A crowd's walkers, and their random numbers.
struct AliasWalkers {
  /// Puts a walker on one of the lists, unless it has failed.
  void add(const AliasRows& rows, AliasRows::Walker walker) {
    moving[moving_count] = events[event_count] = walker;
    moving_count += walker >= rows.first_row ? 1 : 0;
    event_count += walker < rows.first_row && walker != AliasRows::kFailed ? 1 : 0;
  }

  std::vector<AliasRows::Walker> moving;
  /// Those that have just succeeded, or begun a stay.
  std::vector<AliasRows::Walker> events;
  std::size_t moving_count = 0;
  std::size_t event_count = 0;
  RandomPlanes draws;
  RandomWords words{{}};
};

/// Gives each moving walker a step, and adds it anew.
using AliasKernel = void (*)(const AliasRows& rows, AliasWalkers& walkers);
[[nodiscard]] AliasKernel alias_kernel_for(InstructionSet set);

}  // namespace knightwalk::sim_detail
