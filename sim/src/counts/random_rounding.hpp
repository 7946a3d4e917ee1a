#pragma once

#include "sim/src/counts/binomial.hpp"

namespace knightwalk::sim_detail {

/// In place of Binomial: its mean, rounded up or down with the chances that keep it unbiased.
class RandomRounding {
 public:
  explicit RandomRounding(const StreamKey& key) : random_(key) {}

  std::uint64_t operator()(std::uint64_t walkers, std::uint64_t part, std::uint64_t whole) {
    return walkers / whole * part + (walkers % whole * part + random_.below(whole)) / whole;
  }

  void split(std::span<std::uint64_t> walkers, std::span<std::uint64_t> rest, std::uint64_t part,
             std::uint64_t whole) {
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      const std::uint64_t all = walkers[i];
      walkers[i] = (*this)(all, part, whole);
      rest[i] = all - walkers[i];
    }
  }

  std::uint64_t with_chance(std::uint64_t walkers, double chance) {
    const ExactProduct mean = exact_product(walkers, chance);
    return mean.whole + (random_.fraction() < mean.fraction ? 1 : 0);
  }

 private:
  RandomWords random_;
};

}  // namespace knightwalk::sim_detail
