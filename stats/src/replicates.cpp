#include "knightwalk/stats/replicates.hpp"

#include <cmath>

namespace knightwalk {

void Replicates::add(Probability estimate) {
  if (!estimate.is_finite() || !unit_.is_finite()) {
    ++count_;
    unit_ = HUGE_VAL;
    mean_ = 1;
    squares_ = 0;
    return;
  }
  if (abs(estimate) > unit_ * 2.0) {
    const double shrink = (unit_ / abs(estimate)).to_double();
    mean_ *= shrink;
    squares_ *= shrink * shrink;
    unit_ = abs(estimate);
  }
  const double value = estimate.is_zero() ? 0 : (estimate / unit_).to_double();
  const double deviation = value - mean_;
  mean_ += deviation / static_cast<double>(++count_);
  squares_ += deviation * (value - mean_);
}

Probability Replicates::standard_error() const {
  const auto count = static_cast<double>(count_);
  return squares_ > 0 ? unit_ * std::sqrt(squares_ / (count - 1) / count) : 0.0;
}

double Replicates::relative_standard_error() const {
  const auto count = static_cast<double>(count_);
  return std::sqrt(squares_ / (count - 1) / count) / std::abs(mean_);
}

}  // namespace knightwalk
