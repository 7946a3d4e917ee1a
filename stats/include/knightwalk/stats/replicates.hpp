/// What runs of splitting came to.
#pragma once

#include <cstdint>

#include "knightwalk/base/probability.hpp"

namespace knightwalk {

/// The mean and spread of independent estimates, however small they are, and of either sign. One
/// that is infinite makes the mean so. The last bits depend on the order in which they are added.
class Replicates {
 public:
  void add(Probability estimate);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Probability mean() const { return unit_ * mean_; }
  /// Of the mean. It takes two estimates.
  [[nodiscard]] Probability standard_error() const;
  /// The same over the size of the mean, which must not be 0.
  [[nodiscard]] double relative_standard_error() const;

  friend bool operator==(const Replicates&, const Replicates&) = default;

 private:
  std::uint64_t count_ = 0;
  /// Welford's running sums, as multiples of this.
  Probability unit_;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace knightwalk
