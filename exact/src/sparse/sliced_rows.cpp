#include "exact/src/sparse/sliced_rows.hpp"

#include <algorithm>
#include <utility>

namespace knightwalk::exact_detail {

SlicedRows::SlicedRows(Chain chain) : chain_(std::move(chain)) {
  // Rows of one length go together, among so few neighbours that they stay in the cache.
  constexpr std::size_t kNeighbours = 512;
  slices_.reserve(chain_.states() / kRows + 1);
  columns_.reserve(chain_.transitions() / kRows + chain_.matrix().longest_row);
  std::array<std::vector<State>, 32> by_length;
  std::vector<State> sorted;
  std::size_t held = 0;
  for (State state = 0; state < chain_.states(); ++state) {
    if (chain_.kind(state) == StateKind::open) {
      by_length[std::min(chain_.row(state).to.size(), by_length.size() - 1)].push_back(state);
      ++held;
    }
    if (held < kNeighbours && state + 1 < chain_.states()) continue;
    for (std::vector<State>& some : by_length) {
      sorted.insert(sorted.end(), some.begin(), some.end());
      some.clear();
    }
    add_slices(sorted);
    sorted.clear();
    held = 0;
  }
}

void SlicedRows::add_slices(std::span<const State> states) {
  for (std::size_t first = 0; first < states.size(); first += kRows) {
    Slice& slice = slices_.emplace_back();
    std::array<Chain::Row, kRows> rows{};
    std::size_t shortest = chain_.matrix().longest_row;
    std::size_t longest = 0;
    for (std::size_t row = 0; row < kRows; ++row) {
      // The last slice is filled by repeating a row.
      slice.states[row] = states[std::min(first + row, states.size() - 1)];
      rows[row] = chain_.row(slice.states[row]);
      slice.totals[row] = rows[row].total;
      shortest = std::min(shortest, rows[row].to.size());
      longest = std::max(longest, rows[row].to.size());
    }
    slice.first = static_cast<std::uint32_t>(columns_.size());
    slice.columns = static_cast<std::uint32_t>(shortest);
    slice.is_ragged = longest > shortest;
    for (std::size_t i = 0; i < shortest; ++i) {
      Column& column = columns_.emplace_back();
      for (std::size_t row = 0; row < kRows; ++row) {
        column.to[row] = rows[row].to[i];
        column.weights[row] = rows[row].weights[i];
      }
    }
  }
}

}  // namespace knightwalk::exact_detail
