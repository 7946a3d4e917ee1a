#include "knightwalk/stats/replicates.hpp"

#include <cmath>

namespace knightwalk {

void Replicates::add(Probability estimate) {
  if (estimate > unit_ * 2.0) {
    const double shrink = (unit_ / estimate).to_double();
    mean_ *= shrink;
    squares_ *= shrink * shrink;
    unit_ = estimate;
  }
  const double value = estimate.is_zero() ? 0 : (estimate / unit_).to_double();
  const double deviation = value - mean_;
  mean_ += deviation / static_cast<double>(++count_);
  squares_ += deviation * (value - mean_);
}

double Replicates::relative_standard_error() const {
  const auto count = static_cast<double>(count_);
  return std::sqrt(squares_ / (count - 1) / count) / mean_;
}

}  // namespace knightwalk
