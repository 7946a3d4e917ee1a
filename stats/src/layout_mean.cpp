#include "knightwalk/stats/layout_mean.hpp"

#include <algorithm>
#include <cmath>

#include "base/src/portable_math.hpp"
#include "stats/src/quantiles.hpp"

namespace knightwalk {
namespace {

/// Hoeffding's bound for values from 0 to 1: the mean towards `end` at which the sample's own has
/// a chance of at most exp(-count * divergence).
double hoeffding_end(double mean, double end, double divergence) {
  const auto term = [](double seen, double truth) {
    return seen > 0 ? seen * base_detail::portable_log(seen / truth) : 0;
  };
  double inside = mean;
  for (int halving = 0; halving < 48 && std::abs(end - inside) > 1e-14; ++halving) {
    const double middle = (inside + end) / 2;
    (term(mean, middle) + term(1 - mean, 1 - middle) < divergence ? inside : end) = middle;
  }
  return end;
}

}  // namespace

void LayoutMean::add(Probability value) {
  sum_ += value;
  if (value > unit_ * 2.0) {
    const double shrink = (unit_ / value).to_double();
    mean_ *= shrink;
    squares_ *= shrink * shrink;
    cubes_ *= shrink * shrink * shrink;
    unit_ = value;
  }
  const auto count = static_cast<double>(++count_);
  const double gap = (value.is_zero() ? 0 : (value / unit_).to_double()) - mean_;
  const double shift = gap / count;
  mean_ += shift;
  cubes_ += shift * (gap * shift * (count - 1) * (count - 2) - 3 * squares_);
  squares_ += gap * shift * (count - 1);
}

LayoutInterval LayoutMean::interval(double confidence, Probability most) const {
  constexpr double kFewestLayouts = 10;
  const auto count = static_cast<double>(count_);
  const double variance = squares_ / count;
  const double skew = cubes_ / count / variance / std::sqrt(variance);
  // Cochran's rule. Values that differ only by rounding say nothing of the layouts not drawn.
  if (std::isfinite(most.mantissa()) && count >= kFewestLayouts &&
      variance > 1e-28 * mean_ * mean_ && count > 25 * skew * skew) {
    const double half = stats_detail::student_deviate((1 - confidence) / 2, count_ - 1) *
                        std::sqrt(variance / (count - 1)) / mean_;
    if (half < 1)
      return {mean() * (1 - half), std::min(mean() * (1 + half), std::max(most, mean()))};
  }
  return distribution_free_interval(mean(), count_, confidence, most);
}

LayoutInterval distribution_free_interval(Probability mean, std::uint64_t count, double confidence,
                                          Probability most) {
  const double tail = (1 - confidence) / 2;
  // By Markov's inequality, which needs no upper limit on the values.
  if (!std::isfinite(most.mantissa())) return {mean * tail, most, true};
  if (most.is_zero()) return {0.0, 0.0};
  const double share = mean / most < 1e-200 ? 0 : std::min((mean / most).to_double(), 1.0);
  const auto divergence = [&](double mass) {
    return -base_detail::portable_log(mass) / static_cast<double>(count);
  };
  return {std::max(mean * (tail / 2), most * hoeffding_end(share, 0, divergence(tail / 2))),
          std::max(mean, most * hoeffding_end(share, 1, divergence(tail))), true};
}

}  // namespace knightwalk
