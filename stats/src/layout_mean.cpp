#include "knightwalk/stats/layout_mean.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk {

namespace {

/// Hoeffding's bound for values from 0 to 1: the mean towards `end` at which the sample's own has
/// a chance of at most exp(-count * divergence).
double hoeffding_end(double mean, double end, double divergence) {
  const auto term = [](double seen, double truth) {
    return seen > 0 ? seen * portable_log(seen / truth) : 0;
  };
  double inside = mean;
  for (int halving = 0; halving < 48 && std::abs(end - inside) > 1e-14; ++halving) {
    const double middle = (inside + end) / 2;
    (term(mean, middle) + term(1 - mean, 1 - middle) < divergence ? inside : end) = middle;
  }
  return end;
}

/// Independent values that are not negative, as multiples of their mean.
struct Draws {
  double count = 0;
  double variance = 0;
  double smallest = 1;
};

/// The least that a gambler ends with who begins with 1, and stakes the share `bet` of it on each
/// value in turn, to be paid the value times `odds`. The logarithm's third derivative is positive,
/// so no draws with these moments pay less than those at two points, of which one is the smallest.
double least_log_wealth(const Draws& draws, double bet, double odds) {
  const auto log_payout = [&](double value) { return portable_log(1 - bet + bet * odds * value); };
  const double gap = 1 - draws.smallest;
  if (!(gap > 0 && draws.variance > 0)) return draws.count * log_payout(draws.smallest);
  const double share = draws.variance / (draws.variance + gap * gap);
  return draws.count *
         (share * log_payout(draws.smallest) + (1 - share) * log_payout(1 + draws.variance / gap));
}

/// The share of the draws' mean that the true one falls short of with a chance of at most `tail`.
///
/// At odds of 1 / the true mean every bet is fair, so by Markov's inequality no fixed mixture of
/// bets reaches a wealth of 1 / tail more often than that.
double lowest_share(const Draws& draws, double tail) {
  // The best bet is this one if the values' standard deviation is half their mean. Halving from a
  // bet of nearly all down to it serves any smaller spread, and lower bets get less and less.
  const double least_usual = std::sqrt(-8 * portable_log(tail) / draws.count);
  std::vector<std::pair<double, double>> bets;
  double all_weights = 0;
  for (std::uint64_t parts = 1; parts <= 4 || static_cast<double>(parts) <= 2 * draws.count;
       parts *= 2) {
    const double bet = 0.9 / static_cast<double>(parts);
    const double size = std::min(1.0, bet / least_usual);
    all_weights += bets.emplace_back(bet, size * size).second;
  }
  const auto is_refuted = [&](double odds) {
    double wealth = 0;
    for (const auto& [bet, weight] : bets)
      wealth += weight * portable_exp(std::clamp(least_log_wealth(draws, bet, odds), -99.0, 99.0));
    return wealth * tail >= all_weights;
  };
  // The logarithm of the odds is found to three digits, and rounded up.
  double too_low = 1e-9;
  double enough = 64;
  for (int halving = 0; halving < 14; ++halving) {
    const double middle = std::sqrt(too_low * enough);
    (is_refuted(portable_exp(middle)) ? enough : too_low) = middle;
  }
  return portable_exp(-enough);
}

}  // namespace

void LayoutMean::add(Probability value) {
  sum_ += value;
  spread_.add(value);
  smallest_ = std::min(smallest_, value);
  largest_ = std::max(largest_, value);
}

LayoutInterval LayoutMean::interval(double confidence, Probability most) const {
  const double tail = (1 - confidence) / 2;
  const auto size = static_cast<double>(count());
  // A sample's own variance, as a multiple of its mean squared.
  const double error = size > 1 && !sum_.is_zero() ? spread_.relative_standard_error() : 0;
  const double variance = error * error * (size - 1);
  LayoutInterval ends{0.0, std::max(most, mean())};
  if (!sum_.is_zero())
    ends.low = mean() * lowest_share({size, variance, (smallest_ / mean()).to_double()}, tail);
  if (!std::isfinite(most.mantissa()) || mean() >= most) return ends;
  // The upper end is the lower one of what the values lack of `most`.
  const double share = (mean() / most).to_double();
  const double lack = 1 - share;
  const Draws lacks{size, variance * share * share / (lack * lack),
                    std::max(0.0, 1 - (largest_ / most).to_double()) / lack};
  ends.high = std::max(mean(), most * (1 - lack * lowest_share(lacks, tail)));
  return ends;
}

LayoutInterval distribution_free_interval(Probability mean, std::uint64_t count,
                                          double confidence) {
  const double tail = (1 - confidence) / 2;
  const double share = mean < 1e-200 ? 0 : std::min(mean.to_double(), 1.0);
  const auto end_towards = [&](double end, double mass) -> Probability {
    return hoeffding_end(share, end, -portable_log(mass) / static_cast<double>(count));
  };
  return {std::max(mean * (tail / 2), end_towards(0, tail / 2)),
          std::max(mean, end_towards(1, tail))};
}

}  // namespace knightwalk
