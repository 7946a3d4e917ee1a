/// The equations x = b + A x of a chain's transient states, where nothing is negative. With
/// rates, b is earned in each unit of time, and the visits are times.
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

/// Whether the starts reach each state through wanted states, itself included.
[[nodiscard]] std::vector<bool> reached_from(const Listing& listing, std::span<const Start> starts,
                                             const std::vector<bool>& wanted);

struct Component;

struct Equations {
  /// The unknowns are the wanted states that the starts reach. From each of them a walk must be
  /// able to leave them all, unless there is a discount.
  Equations(const Listing& of, std::span<const Start> starts, const std::vector<bool>& wanted);

  static constexpr State kKnown = ~State{0};

  [[nodiscard]] const Chain& chain() const { return listing->chain; }
  /// No transition leads to a later one.
  [[nodiscard]] Component component(std::size_t index) const;
  [[nodiscard]] std::size_t components() const { return firsts.size(); }

  const Listing* listing;
  /// The state of each unknown: component by component, and ascending in each.
  std::vector<State> states;
  /// For each state, its place among the unknowns, or kKnown.
  std::vector<State> places;
  /// The place at which each component begins.
  std::vector<State> firsts;
  /// A is the chain's chances over 1 plus this. With rates, it is one more rate of leaving.
  mpq_class discount = 0;
};

/// Unknowns that all reach each other. An index counts from its first place.
struct Component {
  const Equations* equations;
  State first;
  State end;

  [[nodiscard]] State size() const { return end - first; }
  [[nodiscard]] State state(State index) const { return equations->states[first + index]; }
  [[nodiscard]] std::span<const State> states() const {
    return std::span(equations->states).subspan(first, size());
  }
  /// At least size(), for a state that it does not hold.
  [[nodiscard]] State index_of(State state) const { return equations->places[state] - first; }
  [[nodiscard]] bool holds(State state) const { return index_of(state) < size(); }
  /// The transitions between different states of its own.
  [[nodiscard]] std::size_t links() const;
};

inline Component Equations::component(std::size_t index) const {
  return {this, firsts[index],
          index + 1 < firsts.size() ? firsts[index + 1] : static_cast<State>(states.size())};
}

/// Backwards, x = b + A x gives what walks from each state come to. Forwards, x = b + x A gives
/// the visits to each state by walks that begin as b.
enum class Direction { backwards, forwards };

/// The lifetime's first two moments, for each state.
struct Moments {
  LongVector means;
  LongVector squares;
  /// A variance has no sure digits if it is below this share of the mean square.
  double least_variance = 0;
};

/// `lengths` has, for each state, the length of all walks from it, or -1 if they differ.
[[nodiscard]] Moments proved_moments(const Equations& equations, std::span<const int> lengths,
                                     const Effort& effort);

/// For each start, the chance ever to reach a target, or never to be lost.
[[nodiscard]] std::vector<Probability> chances_for_ever(const Listing& listing,
                                                        std::span<const Start> starts,
                                                        const Effort& effort);
[[nodiscard]] std::vector<Probability> chances_for_ever(const Batch& batch, const Effort& effort);
[[nodiscard]] std::vector<Certainty> certainties_for_ever(const Batch& batch);
[[nodiscard]] std::vector<Fraction> fractions_for_ever(const Batch& batch,
                                                       const Progress& progress);

}  // namespace knightwalk::exact_detail
