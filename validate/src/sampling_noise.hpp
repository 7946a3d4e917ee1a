/// Tells a simulator that was given in a solver's place.
#pragma once

#include <vector>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::validate_detail {

class SamplingNoise {
 public:
  /// It keeps the first few thousand cases that are neither rare nor nearly certain.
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
