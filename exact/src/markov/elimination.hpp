#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "exact/src/markov/chain.hpp"

namespace knightwalk::exact_detail {

/// Solves leak[i] x[i] + sum over edges of rate (x[i] - x[to]) = b[i], where nothing is negative.
///
/// It is Gaussian elimination on a band, in the form of Grassmann, Taksar and Heyman, which never
/// subtracts. So it keeps its digits however long the piece lives, where a general solver loses
/// them.
class Elimination {
 public:
  using Rate = std::function<double(std::size_t state, MoveGraph::Edge edge)>;

  /// Each state must reach a leak.
  Elimination(const MoveGraph& chain, const Rate& rate, std::vector<double> leaks);

  [[nodiscard]] std::vector<double> solve(std::vector<double> b) const;

 private:
  [[nodiscard]] std::size_t index(std::size_t row, std::size_t col) const {
    return row_starts_[row] + col - first_[row];
  }

  /// The columns that each row holds, once it is filled in.
  std::vector<std::size_t> first_;
  std::vector<std::size_t> last_;
  std::vector<std::size_t> row_starts_;
  /// Multipliers left of the diagonal, the pivots on it, and rates right of it.
  std::vector<double> entries_;
};

}  // namespace knightwalk::exact_detail
