#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/stats/distributions.hpp"
#include "validate/src/audit/statistics.hpp"

namespace knightwalk::validate_detail {

Spread::Spread(const RunSample& sample) {
  if (!sample.is_binomial() || sample.values.size() < 2) return;
  const double variance = sample.binomial_variance(sample.mean);
  const double one_walk = sample.share_of(1 / sample.walks());
  const double count_variance = variance / (one_walk * one_walk);
  // With fewer survivors or losses than this, the statistic is far from a chi-square.
  if (!(count_variance >= 5)) return;
  for (const double value : sample.values) {
    const double distance = std::abs(value - sample.mean);
    squares += distance * distance / variance;
    least_squares += std::pow(std::max(0.0, distance - sample.rounding), 2) / variance;
    most_squares += std::pow(distance + sample.rounding + one_walk / 2, 2) / variance;
  }
  degrees = sample.size() - 1;
  widened_degrees = degrees * (1 + 1 / count_variance);
}

void Spread::operator+=(const Spread& other) {
  squares += other.squares;
  least_squares += other.least_squares;
  most_squares += other.most_squares;
  degrees += other.degrees;
  widened_degrees += other.widened_degrees;
}

double Spread::p_value() const {
  // Satterthwaite's scaled chi-square has the statistic's mean and variance.
  const double scale = widened_degrees / degrees;
  return std::min({1.0, 2 * chi_square_above(least_squares / scale, degrees / scale),
                   2 * chi_square_below(most_squares / scale, degrees / scale)});
}

bool Spread::has_power(double alpha) const {
  // Rounding takes away from four times the variance what it took from this one.
  const double kept = squares > 0 ? least_squares / squares : 0;
  return chi_square_above(4 * std::sqrt(kept) * chi_square_quantile(0.1, degrees), degrees) <=
         alpha / 2;
}

std::string Spread::finding() const {
  return fmt::format("the runs' variance is {:.3g} +- {:.2g} times the binomial one", ratio(),
                     ratio() * std::sqrt(2 / degrees));
}

}  // namespace knightwalk::validate_detail
