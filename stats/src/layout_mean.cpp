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

LayoutInterval LayoutMean::interval(double confidence, bool are_chances) const {
  constexpr double kFewestLayouts = 10;
  const auto count = static_cast<double>(count_);
  const double tail = (1 - confidence) / 2;
  const double variance = squares_ / count;
  const double skew = cubes_ / count / variance / std::sqrt(variance);
  // Cochran's rule. Values that differ only by rounding say nothing of the layouts not drawn.
  if (count >= kFewestLayouts && variance > 1e-28 * mean_ * mean_ && count > 25 * skew * skew) {
    const double half =
        stats_detail::student_deviate(tail, count_ - 1) * std::sqrt(variance / (count - 1)) / mean_;
    const Probability high = mean() * (1 + half);
    if (half < 1)
      return {mean() * (1 - half), are_chances ? std::min<Probability>(high, 1.0) : high};
  }
  // By Markov's inequality, which needs no upper limit on the values.
  if (!are_chances) return {mean() * tail, HUGE_VAL, true};
  const double plain = mean() < 1e-200 ? 0 : std::min(mean().to_double(), 1.0);
  const auto divergence = [&](double mass) { return -base_detail::portable_log(mass) / count; };
  return {std::max<Probability>(mean() * (tail / 2), hoeffding_end(plain, 0, divergence(tail / 2))),
          hoeffding_end(plain, 1, divergence(tail)), true};
}

}  // namespace knightwalk
