#pragma once

#include <algorithm>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/resources.hpp"

namespace knightwalk::exact_detail {

/// What a table answers: the problem's own question, or else the chance that the walk ends in
/// exactly one more step than the table has taken.
enum class Question { chance, ending };

/// A table's values now and one step before. They are plain doubles for as long as nothing can
/// underflow, which changes no bit.
class Layers {
 public:
  /// A step multiplies no term by less than `least_factor`.
  Layers(std::vector<double> first, double least_factor)
      : least_factor_(least_factor), plain_(std::move(first)), plain_before_(plain_) {}

  /// Calls `advance(before, now)` with two vectors of double, or of Probability.
  template <class Advance>
  void step(Advance advance) {
    if (wide_.empty()) widen_if_needed();
    plain_.swap(plain_before_);
    wide_.swap(wide_before_);
    wide_.empty() ? advance(plain_before_, plain_) : advance(wide_before_, wide_);
  }

  [[nodiscard]] Probability now(std::size_t index) const {
    return wide_.empty() ? plain_[index] : wide_[index];
  }
  [[nodiscard]] Probability before(std::size_t index) const {
    return wide_.empty() ? plain_before_[index] : wide_before_[index];
  }

 private:
  void widen_if_needed() {
    constexpr double kSmallest = 0x1p-1000;
    if (least_value_ * least_factor_ < kSmallest) {
      least_value_ = 1;
      for (const double value : plain_)
        least_value_ = std::min(least_value_, value > 0 ? value : 1);
    }
    least_value_ *= least_factor_;
    if (least_value_ >= kSmallest) return;
    require_memory(2.0 * sizeof(Probability) * static_cast<double>(plain_.size()),
                   "a table with values below 1e-300", "ask for fewer steps");
    plain_before_ = std::vector<double>();
    wide_.assign(plain_.begin(), plain_.end());
    plain_ = std::vector<double>();
    wide_before_ = wide_;
  }

  double least_factor_;
  /// No value that is above 0 is below this.
  double least_value_ = 0;
  std::vector<double> plain_;
  std::vector<double> plain_before_;
  std::vector<Probability> wide_;
  std::vector<Probability> wide_before_;
};

}  // namespace knightwalk::exact_detail
