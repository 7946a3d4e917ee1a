#include "exact/src/chain/sliced_table.hpp"

#include <algorithm>
#include <utility>

namespace knightwalk::exact_detail {
namespace {

std::vector<double> first_values(const Chain& chain, Sought sought) {
  std::vector<double> values(chain.states());
  for (State state = 0; state < chain.states(); ++state) {
    if (sought == Sought::chance) {
      values[state] = begins_at_one(chain, state) ? 1 : 0;
    } else if (chain.kind(state) == StateKind::open) {
      const Chain::Row row = chain.row(state);
      for (std::size_t i = 0; i < row.to.size(); ++i)
        values[state] += chain.kind(row.to[i]) == StateKind::open ? 0 : row.weights[i];
      values[state] =
          values[state] / row.total +
          (row.leak > 0 ? fraction_of(WholeRow(chain, state).leak()).probability().to_double() : 0);
    }
  }
  return values;
}

double least_weight(const Chain::Matrix& matrix) {
  return matrix.least_chance *
         std::min(1.0, *std::min_element(matrix.totals.begin(), matrix.totals.end()));
}

}  // namespace

SlicedTable::SlicedTable(Chain chain, int threads, Sought sought)
    : chain_(std::move(chain)),
      threads_(threads),
      layers_(first_values(chain_, sought), least_weight(chain_.matrix())) {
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

void SlicedTable::add_slices(std::span<const State> states) {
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

template <class Value>
auto SlicedTable::with_the_rest(const Slice& slice, const Value* before,
                                std::array<Value, kRows> sums) const -> std::array<Value, kRows> {
  for (std::size_t row = 0; row < kRows; ++row) {
    const Chain::Row whole = chain_.row(slice.states[row]);
    for (std::size_t i = slice.columns; i < whole.to.size(); ++i)
      sums[row] += before[whole.to[i]] * whole.weights[i];
  }
  return sums;
}

template <class Value>
void SlicedTable::multiply(const Slice& slice, const Value* before, Value* now) const {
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

void SlicedTable::step() {
  layers_.step([&](const auto& before, auto& now) {
    parallel_for(slices_.size(), 2048, threads_, [&](std::size_t first, std::size_t end) {
      for (const Slice& slice : std::span(slices_).subspan(first, end - first))
        multiply(slice, before.data(), now.data());
    });
  });
}

}  // namespace knightwalk::exact_detail
