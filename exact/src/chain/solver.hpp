/// Solves a chain's equations, one component at a time: in fractions, or in long floats to a proved
/// relative error.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "exact/src/chain/elimination.hpp"
#include "exact/src/chain/refinement.hpp"

namespace knightwalk::exact_detail {

/// It keeps what is dear to work out, so further right-hand sides are quicker.
template <class Number>
class Solver {
 public:
  Solver(const Equations& equations, Direction direction)
      : equations_(&equations),
        direction_(direction),
        rows_(*equations.listing, Number(equations.discount)) {}

  /// `values` has an entry for each state of the chain, and an unknown's turns from b into x.
  /// Backwards, the other states' are the values that they are known to have. Forwards, they gain
  /// what flows into them. Throws TooExpensive if it cannot prove the digits.
  void solve(std::vector<Number>& values, const Effort& effort);

 private:
  struct Methods {
    std::unique_ptr<StateElimination<Number>> elimination;
    std::unique_ptr<Refinement> refinement;
  };

  void solve_alone(State state, std::vector<Number>& values);
  [[nodiscard]] bool has_input(const Component& component, State state,
                               const std::vector<Number>& values) const;
  void gather(const Component& component, std::vector<Number>& values);
  void scatter(const Component& component, std::vector<Number>& values);
  void solve_within(const Component& component, std::vector<Number>& values, const Effort& effort);
  bool iterate(const Component& component, std::vector<Number>& values, const Effort& effort,
               Methods& methods);
  bool eliminate(const Component& component, double most_work, const Progress& progress,
                 Methods& methods);

  const Equations* equations_;
  Direction direction_;
  ExactRows<Number> rows_;
  /// By the first place of their component.
  std::map<State, Methods> kept_;
  std::unique_ptr<StateElimination<Number>> spare_;
};

}  // namespace knightwalk::exact_detail
