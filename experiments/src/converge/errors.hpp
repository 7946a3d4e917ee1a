#pragma once

#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/stats/replicates.hpp"
#include "knightwalk/stats/tolerance.hpp"

namespace knightwalk::experiments_detail {

/// What the replicates of one budget say of one case.
class Errors {
 public:
  /// `rounding` bounds the relative error of `exact` itself.
  Errors(Probability exact, double rounding)
      : exact_(exact), truth_(Tolerance(rounding, 0).around(exact)) {}

  void add(Probability estimate, Band interval, bool is_vouched = true,
           std::optional<double> effective_size = {});

  [[nodiscard]] std::uint64_t count() const { return widths_.count(); }
  /// With its measured parts.
  [[nodiscard]] BudgetResult result() const;

 private:
  /// Welford's running mean and squares.
  struct Mean {
    void add(double value);
    [[nodiscard]] Measured<double> measured() const;

    double count = 0;
    double mean = 0;
    double squares = 0;
  };

  [[nodiscard]] Probability unit() const { return exact_.is_zero() ? 1.0 : exact_; }

  Probability exact_;
  Band truth_;
  Mean errors_;
  Mean squared_errors_;
  Replicates widths_;
  Mean effective_sizes_;
  double covered_ = 0;
  double vouched_ = 0;
  double vouched_misses_ = 0;
};

}  // namespace knightwalk::experiments_detail
