/// Multigrid in doubles, refined by residuals in long floats until they prove a relative error.
///
/// That the values have stopped changing proves nothing. The proof is this: the equations' matrix M
/// has an inverse with no negative entry. So if M z = s, and no residual is above d s, then no
/// error is above d z. The same holds for its transpose.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/exact_rows.hpp"
#include "exact/src/chain/multigrid.hpp"

namespace knightwalk::exact_detail {

class Refinement {
 public:
  /// Asked between rounds, with the multigrid's work so far.
  using GoOn = std::function<bool(double work)>;

  Refinement(const Component& component, Direction direction, int threads);

  /// `values` are as a Solver takes them. Gives the unknowns, over their rows' units if forwards,
  /// unless it cannot prove them or is told to stop.
  [[nodiscard]] std::optional<LongVector> solve(const LongVector& values, double error,
                                                const Progress& progress, const GoOn& go_on);

 private:
  using Sizes = std::vector<Probability>;
  struct Attempt;

  [[nodiscard]] Network network();
  /// (b - M x) over each state's outflow. Without `values`, b is 0.
  [[nodiscard]] Sizes residuals(const LongVector* values, const LongVector& x) const;
  /// Backwards, the terms of a residual that are not negative.
  [[nodiscard]] LongFloat inflow(const ExactRow<LongFloat>& row, State from,
                                 const LongVector* values, const LongVector& x) const;
  /// The residuals for an x of 0, from the rounded weights.
  [[nodiscard]] Sizes rough_residuals(const LongVector& values) const;
  /// Of the residual for an unknown, in the multigrid's equations.
  [[nodiscard]] double scale(std::size_t index) const {
    return outflows_.empty() ? 1 : outflows_[index];
  }

  Component component_;
  Direction direction_;
  int threads_;
  /// Empty unless it goes forwards.
  Doubles outflows_;
  Multigrid multigrid_;
};

}  // namespace knightwalk::exact_detail
