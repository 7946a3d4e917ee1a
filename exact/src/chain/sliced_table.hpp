/// The table on a chain. Its open rows are held in slices of four, whose transitions are
/// interleaved (the sliced ELLPACK format). The four sums then overlap in the processor, and each
/// keeps its order and its bits.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

class SlicedTable {
 public:
  static constexpr double kBytesPerTransition = 12;
  static constexpr double kBytesPerState = 16 + 2 * sizeof(Probability);

  SlicedTable(Chain chain, int threads, Sought sought = Sought::chance);

  void step();
  [[nodiscard]] Probability at(State state) const { return layers_.now(state); }

 private:
  static constexpr std::size_t kRows = 4;

  /// One transition of each row.
  struct Column {
    std::array<State, kRows> to;
    std::array<double, kRows> weights;
  };

  struct Slice {
    std::array<State, kRows> states;
    std::array<double, kRows> totals;
    std::uint32_t first;
    std::uint32_t columns;
    /// Whether some rows are longer. Their rest stays in the chain, so no row is ever padded.
    bool is_ragged;
  };

  void add_slices(std::span<const State> states);
  /// For the slice's rows, sets `now` to the mean of `before` over the successors.
  template <class Value>
  void multiply(const Slice& slice, const Value* before, Value* now) const;
  template <class Value>
  std::array<Value, kRows> with_the_rest(const Slice& slice, const Value* before,
                                         std::array<Value, kRows> sums) const;

  Chain chain_;
  int threads_;
  std::vector<Slice> slices_;
  std::vector<Column> columns_;
  Layers layers_;
};

}  // namespace knightwalk::exact_detail
