/// Shares the walkers of one state among its transitions. The last entry of a result is the leak.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "knightwalk/model/chain.hpp"
#include "sim/src/counts/binomial.hpp"

namespace knightwalk::sim_detail {

/// A result lasts until the next call.
class RowDraw {
 public:
  /// A multinomial draw. The Splitter has Binomial's with_chance().
  template <class Splitter>
  std::span<const std::uint64_t> counts(const Chain::Row& row, std::uint64_t walkers,
                                        Splitter& splitter) {
    load(row);
    return spread(walkers, splitter);
  }

  /// Unbiased estimates of the chances, from that many walkers, which add up to 1. A transition
  /// that is rarer than `least_drawn` is drawn as often as that, and weighed down to match.
  std::span<const double> shares(const Chain::Row& row, std::uint64_t walkers, double least_drawn,
                                 Binomial& binomial) {
    load(row);
    const double per_walker = 1 / static_cast<double>(walkers);
    shares_.assign(weights_.size(), 0);
    double usual = 1;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] == 0 || weights_[i] >= least_drawn * row.total) continue;
      const auto takers = static_cast<double>(binomial.with_chance(walkers, least_drawn));
      usual -= shares_[i] =
          takers * per_walker / least_drawn * (std::exchange(weights_[i], 0) / row.total);
    }
    spread(walkers, binomial);
    for (std::size_t i = 0; i < weights_.size(); ++i)
      shares_[i] += std::max(usual, 0.0) * static_cast<double>(counts_[i]) * per_walker;
    return shares_;
  }

 private:
  void load(const Chain::Row& row) {
    weights_.assign(row.weights.begin(), row.weights.end());
    weights_.push_back(row.leak);
  }

  template <class Splitter>
  std::span<const std::uint64_t> spread(std::uint64_t walkers, Splitter& splitter) {
    // The weight after each is summed and never subtracted, and the smaller side is the one drawn.
    rests_.assign(weights_.size(), 0);
    for (std::size_t i = weights_.size() - 1; i > 0; --i) rests_[i - 1] = rests_[i] + weights_[i];
    counts_.assign(weights_.size(), 0);
    for (std::size_t i = 0; walkers > 0; ++i) {
      const double smaller = std::min(weights_[i], rests_[i]);
      const std::uint64_t drawn =
          smaller == 0 ? 0 : splitter.with_chance(walkers, smaller / (weights_[i] + rests_[i]));
      counts_[i] = weights_[i] <= rests_[i] ? drawn : walkers - drawn;
      walkers -= counts_[i];
    }
    return counts_;
  }

  std::vector<double> weights_;
  std::vector<double> rests_;
  std::vector<std::uint64_t> counts_;
  std::vector<double> shares_;
};

}  // namespace knightwalk::sim_detail
