/// Equations in doubles, as a graph: leaks[i] x[i] + sum of weight (x[i] - x[to]) = b[i].
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace knightwalk::exact_detail {

using Doubles = std::vector<double>;

/// Compressed rows.
struct Links {
  std::vector<std::uint32_t> first{0};
  std::vector<std::uint32_t> to{};
  Doubles weights{};

  [[nodiscard]] std::size_t rows() const { return first.size() - 1; }
  void reserve(std::size_t row_count, std::size_t links) {
    first.reserve(row_count + 1);
    to.reserve(links);
    weights.reserve(links);
  }
  void add(std::uint32_t column, double weight) {
    to.push_back(column);
    weights.push_back(weight);
  }
  void end_row() { first.push_back(static_cast<std::uint32_t>(to.size())); }

  /// `sum` plus the row's product with x.
  [[nodiscard]] double add_row(double sum, std::size_t row, const double* x) const {
    for (std::uint32_t i = first[row]; i < first[row + 1]; ++i) sum += weights[i] * x[to[i]];
    return sum;
  }
  [[nodiscard]] double row_sum(std::size_t row) const;
  [[nodiscard]] Links transposed() const;
};

/// No link is a loop, and no number is negative.
struct Network {
  Links links{};
  Doubles leaks{};

  [[nodiscard]] std::size_t size() const { return leaks.size(); }
  /// The sum of a node's leak and its links.
  [[nodiscard]] double outflow(std::size_t node) const { return leaks[node] + links.row_sum(node); }
  void scale_rows(const Doubles& factors);

  /// Factors for the rows that make each link as heavy as its reverse, within a relative 1e-11, if
  /// there are any from 1e-12 to 1e12. The links of each row must ascend.
  [[nodiscard]] std::optional<Doubles> symmetrising_factors() const;
  /// Factors that bring what flows into each node nearer to what flows out. Each outflow must be 1.
  [[nodiscard]] Doubles balancing_factors() const;

  /// Gathers strongly linked nodes into aggregates of about four, and sets each node's. The
  /// aggregates' network has at most half as many nodes, if each node has a link.
  [[nodiscard]] Network aggregated(std::vector<std::uint32_t>& aggregate_of) const;
};

}  // namespace knightwalk::exact_detail
