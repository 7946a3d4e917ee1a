/// Splitting run backwards, which answers every start in one pass.
///
/// A step of splitting multiplies a row of weights by a random matrix, in which each cell's row is
/// a multinomial draw over the population. The matrices are independent and alike, so applying them
/// to a column of ones gives each cell an estimate with the distribution of splitting from there.
#pragma once

#include <vector>

#include "knightwalk/sim/estimator.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/counts/reach.hpp"

namespace knightwalk::sim_detail {

/// The estimate for each cell that the starts can reach. It is 0 on blocked cells.
class Mesh {
 public:
  /// The batch must outlive it.
  Mesh(const Batch& batch, const StreamKey& key, std::uint64_t population);

  /// Makes the estimates those for `step` steps, on the cells that later steps still need.
  void advance_to(std::int64_t step, int threads, const Progress& progress);

  [[nodiscard]] Probability from(Start start) const;

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.row - rows_.first) * cols_.size() +
           (cell.col - cols_.first);
  }
  [[nodiscard]] Probability after_move(Cell from, const Move& move) const {
    const Cell to{from.row + move.rows, from.col + move.cols};
    return rows_.holds(to.row) && cols_.holds(to.col) ? before_[index(to)] : Probability();
  }
  /// Where every move leads to 0, or every move to 1, the draws could make no difference.
  [[nodiscard]] bool settles_without_draws(Cell cell);
  template <class Takers>
  [[nodiscard]] Probability mean_over_walkers(Cell cell, Takers takers) const;
  void advance_tile(std::int64_t step, Cell corner, Span needed, MultinomialStep& multinomial);

  const Batch* batch_;
  StreamKey key_;
  std::uint64_t population_;
  BoardReach reach_;
  Span rows_;
  Span cols_;
  std::vector<Probability> now_;
  std::vector<Probability> before_;
};

/// Of one mesh that holds all of `starts`.
[[nodiscard]] PassCost mesh_cost(const Batch& batch, std::span<const Start> starts);

}  // namespace knightwalk::sim_detail
