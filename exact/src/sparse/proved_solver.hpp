#pragma once

#include <optional>

#include "exact/src/sparse/state_elimination.hpp"

namespace knightwalk::exact_detail {

/// Solves the equations to a proved relative error. Elimination is quick where it keeps the rows
/// short, and iteration where walks end soon, so the two take turns with ever more time.
class ProvedSolver {
 public:
  /// The bound on the error of elimination, for up to kMaxStates unknowns.
  static constexpr double kEliminationError = 1e-32;

  /// The equations must outlive it.
  ProvedSolver(const Equations& equations, Progress progress)
      : equations_(&equations), progress_(std::move(progress)) {}

  /// Every unknown must come out above 0. Throws TooExpensive if neither method gets there.
  [[nodiscard]] LongVector solve(const LongVector& b, double error);

 private:
  const Equations* equations_;
  Progress progress_;
  std::optional<StateElimination<mpf_class>> elimination_;
  /// Each round allows four times the work of the last.
  int round_ = 0;
};

}  // namespace knightwalk::exact_detail
