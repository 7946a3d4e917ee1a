#pragma once

#include <cstdint>
#include <vector>

#include "counts/arrivals.hpp"
#include "counts/careful_sum.hpp"
#include "counts/fan.hpp"
#include "knightwalk/model/probability.hpp"

namespace knightwalk {

/// A quicker step of splitting, for when much of the board is occupied. Weights land on a plain
/// array with a border, and only then is it asked which of them are still on the board.
class Floor {
 public:
  using Sites = std::vector<Site<Probability>>;

  Floor(Board board, Moves moves);

  /// Whether there are enough sites, and they share an exponent.
  [[nodiscard]] bool suits(const Sites& sites) const;

  /// Replaces the sites, and returns the weight that was lost, if it `counts_losses`.
  double step(Sites& sites, std::uint64_t population, Fan& fan, Binomial& binomial,
              bool counts_losses);

 private:
  [[nodiscard]] std::size_t cells() const { return (board_.rows() + 2 * border_.row) * stride_; }

  Board board_;
  Moves moves_;
  Cell border_;
  std::size_t stride_;
  std::vector<std::ptrdiff_t> offsets_;
  std::vector<double> weights_;
};

}  // namespace knightwalk
