#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "knightwalk/validate/validate.hpp"
#include "validate/src/budget.hpp"

namespace knightwalk::validate_detail {

/// What is known of a case without the solver on trial, whose wrong answers must not set the bar
/// for themselves.
struct Truth : ExactValue {
  Certainty certainty = Certainty::uncertain;
};

/// Tests single answers, each at its share of the grid's false-alarm rate. It serves one thread.
class Judge {
 public:
  /// Throws BadInput for a bad alpha, resolve or tolerance, or a method that has no test.
  Judge(const ValidateOptions& options, const std::vector<PlannedMethod>& methods,
        std::uint64_t cases);

  [[nodiscard]] Probability detectable(const Truth& truth, SimMethod method, std::uint64_t walks);

  /// Sets the p-value and the outcome, from the rest of `evidence`.
  void weigh(Probability answer, const Truth& truth, Evidence& evidence) const;

  /// The probabilities that an answer may stand for; nothing if it is none.
  [[nodiscard]] std::optional<Band> band_of(Probability answer) const;
  /// Whether weigh() would surely not reject it. It is far quicker, and says so of most right
  /// answers.
  [[nodiscard]] bool surely_accepts(const Band& answer, const Truth& truth, SimMethod method,
                                    const Sample& sample) const;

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
  double resolve_;
  Tolerance tolerance_;
  /// For each method.
  std::map<SimMethod, std::unique_ptr<AnswerTest>> tests_;
};

}  // namespace knightwalk::validate_detail
