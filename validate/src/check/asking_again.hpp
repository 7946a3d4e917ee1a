/// What is learned by asking a solver again, once it has failed or run out of time.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/stats/tolerance.hpp"
#include "knightwalk/validate/check.hpp"

namespace knightwalk::validate_detail {

/// Asks a case that has failed again, in a run of its own. Nothing if the solver gives no answer
/// then.
///
/// Throws SolverError if a program prints more numbers than it is asked cases, and one for this
/// case is `accepted`. The failure may then only be a line that was taken for the wrong case.
[[nodiscard]] std::optional<Probability> answer_alone(const Solver& solver, const Case& problem,
                                                      Band accepted);

/// A time-out that also says how far the solver was right, and which steps it can manage. That is
/// measured by asking it ever more steps on the largest model.
[[nodiscard]] SolverError with_reach(const SolverError& time_out, const Cases& cases,
                                     const Solver& solver, const CheckVerdict& so_far);

/// Detects Monte Carlo noise in answers that should be exact.
class SamplingNoise {
 public:
  /// Keeps the first few thousand cases that are neither rare nor nearly certain.
  void add(Probability answer, Probability truth);
  [[nodiscard]] bool is_full() const { return errors_.size() == 4096; }

  /// Whether the errors look like those of counted walks, or the solver gives different answers
  /// when it is asked `problem` alone again. `alone` is its first such answer.
  [[nodiscard]] bool shows(const Solver& solver, const Case& problem,
                           std::optional<Probability> alone) const;

 private:
  [[nodiscard]] bool looks_random() const;
  [[nodiscard]] bool looks_counted() const;

  /// In standard deviations of one walk.
  std::vector<double> errors_;
  /// Rounding errs both ways too, but never by more than the last digit.
  bool may_be_rounded_ = true;
  /// The least power of ten that makes every answer whole.
  double finest_scale_ = 1;
};

}  // namespace knightwalk::validate_detail
