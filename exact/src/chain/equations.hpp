/// The equations x = b + A x of a chain's transient states, where nothing is negative.
#pragma once

#include <span>
#include <vector>

#include "exact/src/operator.hpp"
#include "knightwalk/exact/certainty.hpp"

namespace knightwalk::exact_detail {

/// Which states can reach which. A walk goes on only from open states.
class Reachability {
 public:
  explicit Reachability(const Chain& chain);

  /// The goals, in their order, and then the states from which a walk can come to one, nearest
  /// first.
  [[nodiscard]] std::vector<State> nearest_first(std::vector<State> goals) const;
  /// The same states, as a flag for each.
  [[nodiscard]] std::vector<bool> reaching(const std::vector<bool>& goals) const;
  /// The states from which a walk may never end.
  [[nodiscard]] std::vector<bool> may_last(const Chain& chain) const;
  /// The sets of open states that a walk goes round for ever, in which each reaches all the others.
  /// Each is ascending, and they come in the order of their first states.
  [[nodiscard]] std::vector<std::vector<State>> closed_classes(const Chain& chain) const;

 private:
  [[nodiscard]] std::vector<bool> can_end(const Chain& chain) const;
  [[nodiscard]] std::span<const State> predecessors(State state) const {
    return std::span(from_).subspan(first_[state], first_[state + 1] - first_[state]);
  }

  std::vector<std::uint32_t> first_;
  std::vector<State> from_;
};

struct Equations {
  /// The unknowns are the `wanted` states that the starts reach through wanted states. From
  /// each of them a walk must be able to leave them all.
  Equations(const Listing& listing, std::span<const Start> starts, const std::vector<bool>& wanted);

  static constexpr State kKnown = ~State{0};

  /// The row of A for that unknown, with its transitions to known states too.
  [[nodiscard]] WholeRow row(std::size_t place) const;

  const Chain* chain;
  /// The state of each unknown.
  std::vector<State> states;
  /// For each state, its place among the unknowns, or kKnown.
  std::vector<State> places;
  /// A is the chain's chances times this. Below 1, walks need not be able to leave.
  mpq_class discount_factor = 1;
  /// The relative error that long floats must prove, from 1e-32 up.
  double error = 1e-17;
};

/// Backwards, x = b + A x gives what walks from each state come to. Forwards, x = b + x A gives
/// the visits to each state by walks that begin as b.
enum class Direction { backwards, forwards };

/// Every unknown must come out above 0. These throw TooExpensive if they cannot prove their digits.
[[nodiscard]] LongVector solve_equations(const Equations& equations, const LongVector& b,
                                         Direction direction, const Progress& progress);
[[nodiscard]] std::vector<mpq_class> solve_equations(const Equations& equations,
                                                     const std::vector<mpq_class>& b,
                                                     Direction direction, const Progress& progress);

/// Eliminates the states once, and then solves forwards for any b. Null if that would take more
/// than `most_work` products. The Number is a fraction or a long float.
template <class Number>
[[nodiscard]] std::function<std::vector<Number>(std::vector<Number>)> eliminated(
    const Equations& equations, double most_work, const Progress& progress);

[[nodiscard]] Moments proved_moments(const Equations& equations, const Progress& progress);

/// For each start, the chance ever to reach a target, or never to be lost.
[[nodiscard]] std::vector<Probability> chances_for_ever(const Listing& listing,
                                                        std::span<const Start> starts,
                                                        const Progress& progress);
[[nodiscard]] std::vector<Probability> chances_for_ever(const Batch& batch,
                                                        const Progress& progress);
[[nodiscard]] std::vector<Certainty> certainties_for_ever(const Batch& batch);
[[nodiscard]] std::vector<Fraction> fractions_for_ever(const Batch& batch,
                                                       const Progress& progress);

}  // namespace knightwalk::exact_detail
