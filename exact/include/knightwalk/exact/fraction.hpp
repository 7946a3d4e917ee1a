/// The ground truth: surviving walks over all walks, in whole numbers of any size.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

inline constexpr int kMaxDigits = 1'000'000;

/// A probability or a mean without any rounding. A mean may be negative or infinite. Immutable and
/// cheap to copy.
class Fraction {
 public:
  /// Opaque, which keeps GMP out of this header.
  struct Terms;

  /// 0.
  Fraction();
  explicit Fraction(std::shared_ptr<const Terms> terms) : terms_(std::move(terms)) {}

  /// Rounded to the nearest.
  [[nodiscard]] Probability probability() const;
  /// In lowest terms: "1/16", "0/1" or "-3/1"; or "inf".
  [[nodiscard]] std::string text() const;
  /// Rounded to that many significant digits, from 1 to kMaxDigits, with halves going up. It has
  /// fewer only if it is exact.
  [[nodiscard]] std::string decimal(int digits) const;

 private:
  std::shared_ptr<const Terms> terms_;
};

/// One curve for each start. Throws as solve() does.
[[nodiscard]] std::vector<Curve<Fraction>> solve_as_fractions(const Batch& batch,
                                                              const Progress& progress = {});

[[nodiscard]] Fraction solve_as_fraction(const Case& problem);
[[nodiscard]] Fraction solve_as_fraction(const Problem& problem);

}  // namespace knightwalk
