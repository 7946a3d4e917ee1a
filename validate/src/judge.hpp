#pragma once

#include <cstdint>
#include <optional>

#include "knightwalk/validate/detectable.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// What is known of a case without the solver on trial, whose wrong answers must not set the bar
/// for themselves.
struct Truth {
  Probability table;
  Certainty certainty = Certainty::uncertain;
};

/// Tests single answers, each at its share of the grid's false-alarm rate.
class Judge {
 public:
  /// Throws std::invalid_argument for a bad alpha, resolve or tolerance.
  Judge(const ValidateOptions& options, std::uint64_t cases);

  [[nodiscard]] Evidence weigh(Probability answer, Truth truth, SimMethod method, Tally tally);

  [[nodiscard]] bool resolves(Truth truth, std::uint64_t walks);
  [[nodiscard]] bool is_within_tolerance(Probability answer, Probability of) const;
  /// The answers that `tally` does not reject, before the tolerance.
  [[nodiscard]] Interval accepted(Tally tally) const;

  /// The level of each test. Bonferroni's split holds although a start's steps share their walks.
  [[nodiscard]] double test_alpha() const { return test_alpha_; }
  [[nodiscard]] double resolve() const { return resolve_; }

 private:
  [[nodiscard]] double p_value(Probability answer, Certainty certainty, Tally tally) const;
  [[nodiscard]] Probability detectable(Truth truth, std::uint64_t walks);

  double test_alpha_;
  double resolve_;
  double tolerance_;
  Sensitivity sensitivity_;
};

}  // namespace knightwalk
