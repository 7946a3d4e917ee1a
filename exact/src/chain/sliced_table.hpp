/// The table on a chain. It has rows only for the states whose value can change in time to matter,
/// and a step skips each block of rows whose successors have not changed. Neither alters a bit.
///
/// The rows are held in slices of four, whose transitions are interleaved (the sliced ELLPACK
/// format). The four sums then overlap in the processor, and each keeps its order.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

/// The values that a table will be asked for.
struct WantedValues {
  /// Empty for all.
  std::vector<State> states{};
  std::int64_t last_step = kMaxSteps;
};

class SlicedTable {
 public:
  SlicedTable(const Chain& chain, int threads, Sought sought = Sought::chance,
              const WantedValues& wanted = {});

  /// If no state can be left out.
  [[nodiscard]] static Cost cost(const ModelSize& size, std::int64_t steps);

  void step();
  [[nodiscard]] Probability at(State state) const { return layers_.now(slots_[state]); }

 private:
  static constexpr std::size_t kRows = 4;
  /// Rows that are alike go together, among so few neighbours that they stay in the cache.
  static constexpr std::size_t kBlockRows = 512;

  /// A number for each row of a slice.
  template <class Number>
  using Column = std::array<Number, kRows>;

  /// A short row is padded with weights of 0. Real models have few different rows of weights, so
  /// slices share them.
  struct Slice {
    /// Where its totals are, which its weights follow.
    std::uint32_t first_weight;
    std::uint32_t columns;
  };

  struct Block {
    /// The fewest steps from a wanted state to one of its rows.
    std::int64_t depth = 0;
    std::size_t first_column = 0;
    /// A range of blocks that holds all its successors, but for the constant ones.
    std::size_t first_read = 0;
    std::size_t end_read = 0;
    bool has_changed = true;
  };

  /// Fills in the slots, the blocks and their rows, and returns the first value in each slot.
  AlignedDoubles lay_out(const Chain& chain, Sought sought, const WantedValues& wanted);
  void add_slice(const Chain& chain, std::span<const State> states, std::size_t columns,
                 Block& block);
  /// For the block's rows, sets `now` to the mean of `before` over the successors.
  template <class Value>
  void multiply(std::size_t block, const Value* before, Value* now);

  int threads_;
  std::int64_t steps_left_;
  /// Where the layers hold each state's value. The constants 0 and 1 come first, then the rows.
  std::vector<State> slots_;
  std::vector<Block> blocks_;
  std::vector<Slice> slices_;
  std::vector<Column<State>> successors_;
  std::vector<Column<double>> weights_;
  Layers layers_;
  /// How many blocks before each have changed in the last step, and those that the next computes.
  std::vector<std::uint32_t> changes_before_;
  std::vector<std::uint32_t> due_;
  bool has_settled_ = false;
};

}  // namespace knightwalk::exact_detail
