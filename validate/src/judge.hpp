/// Tests answers against evidence, and sums the judged cases up into a verdict.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>

#include "validate/src/schedule.hpp"

namespace knightwalk::validate_detail {

/// What is known of a case without the solver on trial, whose wrong answers must not set the bar
/// for themselves.
struct Truth : ExactValue {
  /// As JudgedCase has it.
  Certainty certainty = Certainty::uncertain;

  [[nodiscard]] bool is_total() const { return problem.quantity().is_total(); }
  /// Of a certain case.
  [[nodiscard]] Probability certain_value() const {
    if (certainty == Certainty::always_lost) return 0.0;
    return is_total() ? HUGE_VAL : 1;
  }
};

/// Tests single answers, each at its share of the grid's false-alarm rate. It serves one thread.
/// A `method` is an index into the planned methods.
class Judge {
 public:
  /// The methods must outlive it. Throws BadInput for a bad alpha, resolve or tolerance, or a
  /// method that has no test.
  Judge(const ValidateOptions& options, const std::vector<PlannedMethod>& methods,
        std::uint64_t cases);

  /// The error that `walks` would expose, as a share of the truth's unit. The evidence that was
  /// `seen` tells how many walks are cut off, and the spread of a method that is tested by that.
  [[nodiscard]] Probability detectable(const Truth& truth, std::size_t method, std::uint64_t walks,
                                       const Evidence* seen = nullptr);

  /// Sets the p-value and the outcome, from the rest of `evidence`.
  void weigh(Probability answer, const Truth& truth, std::size_t method, Evidence& evidence) const;

  /// The values that an answer may stand for; nothing if the case can have none of them.
  [[nodiscard]] std::optional<Band> band_of(Probability answer, const Truth& truth) const;
  /// Whether weigh() would surely not reject it. It is far quicker, and says so of most right
  /// answers.
  [[nodiscard]] bool surely_accepts(const Band& answer, const Truth& truth, std::size_t method,
                                    const Sample& sample) const;

  /// `least`, or else the first round budget up to `most`, that resolves the case.
  [[nodiscard]] std::optional<std::uint64_t> walks_to_resolve(const Truth& truth,
                                                              std::size_t method,
                                                              std::uint64_t least,
                                                              std::uint64_t most,
                                                              const Evidence* seen = nullptr);

  [[nodiscard]] bool is_within_tolerance(Probability answer, Probability of,
                                         Probability unit) const {
    return around(of, unit).contains(answer);
  }
  /// The answers that `evidence` does not reject, before the tolerance.
  [[nodiscard]] Band accepted(const Truth& truth, std::size_t method,
                              const Evidence& evidence) const;

  /// The level of each test. Bonferroni's split holds although a start's steps share their walks.
  [[nodiscard]] double test_alpha() const { return test_alpha_; }
  [[nodiscard]] double resolve() const { return resolve_; }
  [[nodiscard]] double tolerance() const { return tolerance_.relative(); }
  [[nodiscard]] const std::vector<PlannedMethod>& methods() const { return *methods_; }
  [[nodiscard]] std::size_t sharpest() const { return sharpest_; }

 private:
  struct Tests {
    std::unique_ptr<AnswerTest> of_probabilities;
    std::unique_ptr<AnswerTest> of_totals;
  };

  [[nodiscard]] AnswerTest& test_of(std::size_t method, const Truth& truth) const {
    return truth.is_total() ? *tests_[method].of_totals : *tests_[method].of_probabilities;
  }
  /// With the relative tolerance as a share of `unit`.
  [[nodiscard]] Band around(Probability value, Probability unit) const;
  [[nodiscard]] double p_value(Probability answer, const Truth& truth, std::size_t method,
                               const Evidence& evidence) const;

  const std::vector<PlannedMethod>* methods_;
  std::size_t sharpest_;
  double test_alpha_;
  double resolve_;
  Tolerance tolerance_;
  /// For each method.
  std::vector<Tests> tests_;
};

/// How much walks that were cut off add to the detectable error.
[[nodiscard]] Probability undecided_share(const Evidence& evidence, const Truth& truth);

/// Counts a case, in constant memory. A shortfall is told in the walks of the sharpest method.
void add_case(Verdict& verdict, const JudgedCase& judged, const Truth& truth, Judge& judge);

}  // namespace knightwalk::validate_detail
