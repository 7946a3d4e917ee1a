/// Sums whose rounding hardly grows with the number of terms.
#pragma once

#include <cstddef>

namespace knightwalk {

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

/// The sum of `term(i)` from `first` up to `end`, which must be greater. It adds by halves, so that
/// rounding grows only with the logarithm of their number.
template <class Term>
[[nodiscard]] auto pairwise_sum(std::size_t first, std::size_t end, const Term& term)
    -> decltype(term(first)) {
  if (end - first == 1) return term(first);
  const std::size_t middle = first + (end - first) / 2;
  return pairwise_sum(first, middle, term) + pairwise_sum(middle, end, term);
}

}  // namespace knightwalk
