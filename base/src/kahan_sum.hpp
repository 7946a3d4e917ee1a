#pragma once

namespace knightwalk::base_detail {

/// Kahan's sum, whose rounding does not grow with the number of terms.
class KahanSum {
 public:
  void add(double term) {
    const double corrected = term - excess_;
    const double sum = sum_ + corrected;
    excess_ = (sum - sum_) - corrected;
    sum_ = sum;
  }

  [[nodiscard]] double value() const { return sum_; }

 private:
  double sum_ = 0;
  double excess_ = 0;
};

}  // namespace knightwalk::base_detail
