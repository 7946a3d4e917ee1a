#include "exact/src/markov/elimination.hpp"

#include <algorithm>

namespace knightwalk::exact_detail {

Elimination::Elimination(const MoveGraph& chain, const Rate& rate, std::vector<double> leaks) {
  std::size_t size = 0;
  for (std::size_t row = 0; row < chain.states(); ++row) {
    std::size_t first = row;
    std::size_t last = std::max(row, row > 0 ? last_.back() : 0);
    for (const MoveGraph::Edge edge : chain.edges[row]) {
      first = std::min<std::size_t>(first, edge.to);
      last = std::max<std::size_t>(last, edge.to);
    }
    first_.push_back(first);
    last_.push_back(last);
    row_starts_.push_back(size);
    size += last - first + 1;
  }
  entries_.resize(size);

  for (std::size_t row = 0; row < chain.states(); ++row) {
    for (const MoveGraph::Edge edge : chain.edges[row])
      entries_[index(row, edge.to)] += rate(row, edge);
    for (std::size_t pivot = first_[row]; pivot < row; ++pivot) {
      const double multiplier = entries_[index(row, pivot)] /= entries_[index(pivot, pivot)];
      if (multiplier == 0) continue;
      double* const to = &entries_[index(row, pivot)];
      const double* const from = &entries_[index(pivot, pivot)];
      const std::size_t count = last_[pivot] - pivot;
      for (std::size_t col = 1; col <= count; ++col) to[col] += multiplier * from[col];
      leaks[row] += multiplier * leaks[pivot];
    }
    // The pivot is the sum of all rates that leave the state, which avoids subtracting its
    // self-loop.
    double way_out = leaks[row];
    for (std::size_t col = row + 1; col <= last_[row]; ++col) way_out += entries_[index(row, col)];
    entries_[index(row, row)] = way_out;
  }
}

std::vector<double> Elimination::solve(std::vector<double> b) const {
  for (std::size_t row = 0; row < b.size(); ++row) {
    double sum = b[row];
    for (std::size_t col = first_[row]; col < row; ++col) sum += entries_[index(row, col)] * b[col];
    b[row] = sum;
  }
  for (std::size_t row = b.size(); row-- > 0;) {
    double sum = b[row];
    for (std::size_t col = row + 1; col <= last_[row]; ++col)
      sum += entries_[index(row, col)] * b[col];
    b[row] = sum / entries_[index(row, row)];
  }
  return b;
}

}  // namespace knightwalk::exact_detail
