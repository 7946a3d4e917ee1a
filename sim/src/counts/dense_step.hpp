#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/sums.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/multinomial_step.hpp"

namespace knightwalk::sim_detail {

/// A quicker step of splitting, for when much of the board is occupied. Weights land on a plain
/// array with a border, and only then is it asked which of them are still on the board.
class DenseStep {
 public:
  using Sites = std::vector<Site<Probability>>;

  DenseStep(Board board, Moves moves);

  /// Whether there are enough sites, and they share an exponent.
  [[nodiscard]] bool suits(const Sites& sites) const;

  /// Replaces the sites, and returns the weight that was lost, if it `counts_losses`.
  double step(Sites& sites, std::uint64_t population, MultinomialStep& multinomial,
              Binomial& binomial, bool counts_losses);

 private:
  [[nodiscard]] std::size_t cells() const { return (board_.rows() + 2 * border_.row) * stride_; }

  Board board_;
  Moves moves_;
  Cell border_;
  std::size_t stride_;
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<double> weights_;
};

}  // namespace knightwalk::sim_detail
