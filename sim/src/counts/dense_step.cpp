#include "sim/src/counts/dense_step.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knightwalk::sim_detail {
namespace {

Cell longest_offsets(const Moves& moves) {
  Cell longest;
  for (const Move& move : moves.list())
    longest = {std::max(longest.row, std::abs(move.rows)),
               std::max(longest.col, std::abs(move.cols))};
  return longest;
}

}  // namespace

DenseStep::DenseStep(Board board, Moves moves)
    : board_(std::move(board)),
      moves_(std::move(moves)),
      border_(longest_offsets(moves_)),
      stride_(board_.cols() + 2 * border_.col) {
  for (const Move& move : moves_.list())
    offsets_.push_back(move.rows * static_cast<std::ptrdiff_t>(stride_) + move.cols);
}

bool DenseStep::suits(const Sites& sites) const {
  const auto is_like_the_first = [&](const auto& site) {
    return site.amount.exponent() == sites.front().amount.exponent();
  };
  return 10 * sites.size() >= cells() && std::all_of(sites.begin(), sites.end(), is_like_the_first);
}

double DenseStep::step(Sites& sites, std::uint64_t population, MultinomialStep& multinomial,
                       Binomial& binomial, bool counts_losses) {
  weights_.assign(cells(), 0);
  double* const corner = &weights_[border_.row * stride_ + border_.col];
  const double per_walker = 1 / static_cast<double>(population);
  const auto walkers = [&](const auto& /*site*/) { return population; };
  multinomial.spread(sites, binomial, walkers, [&](const auto& site, auto takers) {
    double* const from = corner + site.cell.row * stride_ + site.cell.col;
    const double each = site.amount.mantissa() * per_walker;
    for (std::size_t move = 0; move < offsets_.size(); ++move) {
      from[offsets_[move]] += each * static_cast<double>(static_cast<std::int64_t>(takers(move)));
    }
  });

  const Probability unit = Probability::scaled(1, sites.front().amount.exponent());
  sites.clear();
  for (int row = 0; row < board_.rows(); ++row) {
    for (int col = 0; col < board_.cols(); ++col) {
      double& weight = corner[row * stride_ + col];
      if (weight == 0 || board_.is_blocked({row, col})) continue;
      sites.push_back({{row, col}, unit * std::exchange(weight, 0)});
    }
  }
  KahanSum lost;
  for (std::size_t cell = 0; counts_losses && cell < weights_.size(); ++cell) {
    if (weights_[cell] != 0) lost.add(weights_[cell]);
  }
  return (unit * lost.value()).to_double();
}

}  // namespace knightwalk::sim_detail
