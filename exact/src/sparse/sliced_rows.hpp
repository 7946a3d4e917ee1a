/// A chain's open rows, in slices of four whose transitions are interleaved (the sliced ELLPACK
/// format). The four sums then overlap in the processor, and each keeps its order and its bits.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "knightwalk/model/chain.hpp"

namespace knightwalk::exact_detail {

class SlicedRows {
 public:
  static constexpr double kBytesPerTransition = 12;
  static constexpr double kBytesPerState = 16;

  explicit SlicedRows(Chain chain);

  [[nodiscard]] std::size_t slices() const { return slices_.size(); }

  /// For the rows of those slices, sets `now` to the mean of `before` over the successors.
  template <class Value>
  void multiply(std::size_t first, std::size_t end, const Value* before, Value* now) const {
    for (const Slice& slice : std::span(slices_).subspan(first, end - first)) {
      std::array<Value, kRows> sums{};
      for (const Column& column : std::span(columns_).subspan(slice.first, slice.columns)) {
        for (std::size_t row = 0; row < kRows; ++row)
          sums[row] += before[column.to[row]] * column.weights[row];
      }
      if (slice.is_ragged) [[unlikely]]
        sums = with_the_rest(slice, before, sums);
      // Dividing last keeps a certain case at exactly 1.
      for (std::size_t row = 0; row < kRows; ++row) sums[row] /= slice.totals[row];
      for (std::size_t row = 0; row < kRows; ++row) now[slice.states[row]] = sums[row];
    }
  }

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

  template <class Value>
  std::array<Value, kRows> with_the_rest(const Slice& slice, const Value* before,
                                         std::array<Value, kRows> sums) const {
    for (std::size_t row = 0; row < kRows; ++row) {
      const Chain::Row whole = chain_.row(slice.states[row]);
      for (std::size_t i = slice.columns; i < whole.to.size(); ++i)
        sums[row] += before[whole.to[i]] * whole.weights[i];
    }
    return sums;
  }

  void add_slices(std::span<const State> states);

  Chain chain_;
  std::vector<Slice> slices_;
  std::vector<Column> columns_;
};

}  // namespace knightwalk::exact_detail
