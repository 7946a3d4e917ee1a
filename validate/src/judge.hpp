#pragma once

#include <cstdint>
#include <optional>

#include "knightwalk/exact/prospects.hpp"
#include "knightwalk/validate/validate.hpp"
#include "stats/src/detectable.hpp"

namespace knightwalk {

/// What is known of a case without the solver on trial, whose wrong answers must not set the bar
/// for themselves.
struct Truth {
  Problem problem;
  /// Its unevenness is known only if splitting is among the methods.
  Prospects table;
  Certainty certainty = Certainty::uncertain;
};

/// Tests single answers, each at its share of the grid's false-alarm rate.
class Judge {
 public:
  /// Throws std::invalid_argument for a bad alpha, resolve or tolerance.
  Judge(const ValidateOptions& options, double resolve, std::uint64_t cases);

  [[nodiscard]] Probability detectable(const Truth& truth, SimMethod method, std::uint64_t walks);

  /// Sets the p-value and the outcome, from the rest of `evidence`.
  void weigh(Probability answer, const Truth& truth, Evidence& evidence) const;

  /// `least`, or else the first round budget up to `most`, that resolves the case.
  [[nodiscard]] std::optional<std::uint64_t> walks_to_resolve(const Truth& truth, SimMethod method,
                                                              std::uint64_t least,
                                                              std::uint64_t most);

  [[nodiscard]] bool is_within_tolerance(Probability answer, Probability of) const;
  /// The answers that `evidence` does not reject, before the tolerance.
  [[nodiscard]] Band accepted(const Truth& truth, const Evidence& evidence) const;

  /// The level of each test. Bonferroni's split holds although a start's steps share their walks.
  [[nodiscard]] double test_alpha() const { return test_alpha_; }
  [[nodiscard]] double resolve() const { return resolve_; }
  [[nodiscard]] double tolerance() const { return tolerance_.relative(); }

 private:
  [[nodiscard]] double p_value(Probability answer, const Truth& truth,
                               const Evidence& evidence) const;

  double test_alpha_;
  double z_;
  double resolve_;
  Tolerance tolerance_;
  Sensitivity sensitivity_;
};

}  // namespace knightwalk
