/// The mean of a value over random layouts, where a few rare layouts may hold most of it.
#pragma once

#include <cstdint>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// For the mean over all layouts, drawn or not.
struct LayoutInterval {
  Probability low;
  Probability high = 1.0;
  /// The sample was too small, too skewed or too alike for Student's t. The interval is then one
  /// that holds for any distribution.
  bool is_distribution_free = false;
};

/// From the mean of that many values between 0 and `most`, whatever their distribution.
[[nodiscard]] LayoutInterval distribution_free_interval(Probability mean, std::uint64_t count,
                                                        double confidence, Probability most = 1.0);

/// The last bits depend on the order in which the values are added.
class LayoutMean {
 public:
  /// It must not be negative.
  void add(Probability value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Probability mean() const { return sum_ / static_cast<double>(count_); }
  /// No layout's value is above `most`. If that is infinite, so is the upper end.
  [[nodiscard]] LayoutInterval interval(double confidence, Probability most = 1.0) const;

 private:
  std::uint64_t count_ = 0;
  Probability sum_;
  /// The running central moments, as multiples of this and its powers.
  Probability unit_;
  double mean_ = 0;
  double squares_ = 0;
  double cubes_ = 0;
};

}  // namespace knightwalk
