/// How far from the truth an answer may lie.
#pragma once

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// The values from `low` to `high`, both included.
struct Band {
  Probability low;
  Probability high;

  /// Never a NaN.
  [[nodiscard]] bool contains(Probability value) const { return value >= low && value <= high; }
};

/// The rounding that is allowed to an answer: both parts together.
class Tolerance {
 public:
  /// Throws std::invalid_argument unless each lies from 0 to below 1.
  Tolerance(double relative, double absolute);

  [[nodiscard]] double relative() const { return relative_; }
  [[nodiscard]] double absolute() const { return absolute_; }

  /// An infinite value has only itself around it.
  [[nodiscard]] Band around(Probability value) const {
    Band band{value * (1 - relative_), value * (1 + relative_)};
    if (value.mantissa() < 0) band = {band.high, band.low};
    return absolute_ > 0 ? Band{band.low - absolute_, band.high + absolute_} : band;
  }

 private:
  double relative_;
  double absolute_;
};

}  // namespace knightwalk
