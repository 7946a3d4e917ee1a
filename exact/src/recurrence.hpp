/// A backward recurrence on a graph. An open state's value after k + 1 steps follows from those of
/// its successors after k, and the other states keep theirs.
#pragma once

#include <atomic>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

/// Runs a recurrence from the values `now`. `next(row, before)` gives an open state's new value,
/// and `value_from(start, now)` the result for a start.
template <class Graph, class Value, class Next, class ValueFrom>
auto recur(const Graph& graph, const Batch& batch, const Progress& progress, int threads,
           std::vector<Value> now, Next next, ValueFrom value_from) {
  std::vector<Value> before = now;
  // Once a step changes nothing, no later one does. Only values without rounding get there.
  std::atomic<bool> is_changing = true;
  const auto step = [&](std::int64_t number) {
    if (std::is_integral_v<Value> && !is_changing.exchange(false)) return;
    now.swap(before);
    graph.for_each_row(batch.steps.last() - number, threads, [&](const auto& row) {
      now[row.state] = next(row, before.data());
      if constexpr (std::is_integral_v<Value>) {
        if (now[row.state] != before[row.state] && !is_changing) is_changing = true;
      }
    });
  };
  return curves_of(batch, progress, threads, one_by_one(step),
                   [&](const Start& start) { return value_from(start, now.data()); });
}

/// The weighted mean of `value_at(successor)`.
template <class Row, class ValueAt>
Probability mean_over(const Row& row, ValueAt value_at) {
  Probability sum;
  row.for_each([&](std::size_t to, double weight) { sum += value_at(to) * weight; });
  // Dividing last keeps a certain case at exactly 1: nine ninths would add up to more.
  return sum / row.total();
}

}  // namespace knightwalk::exact_detail
