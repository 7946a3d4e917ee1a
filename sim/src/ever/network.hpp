/// The states that walks can reach, listed from a stepper's rows, and the search of their graph.
#pragma once

#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// States are numbered as they are met, breadth first. State 0 takes what rows leak.
struct Network {
  struct Limits {
    std::int64_t depth = std::numeric_limits<std::int64_t>::max();
    /// No further row is listed once this many states have been met.
    double states = HUGE_VAL;
    /// For a model that lists its states: all of them, so that its state s is s + 1 here.
    bool is_whole = false;

    friend bool operator==(const Limits&, const Limits&) = default;
  };

  Network(const Model& model, std::span<const Start> starts, Limits limits);

  [[nodiscard]] State states() const { return fates.size(); }
  /// Whether walks go on there, but its row lies beyond the limits.
  [[nodiscard]] bool is_unexplored(State state) const {
    return state >= totals.size() && fates[state] == Fate::goes_on;
  }
  /// The indices of its transitions. A state that ends walks, or is unexplored, has none.
  [[nodiscard]] auto row(State state) const {
    const bool is_listed = state < totals.size();
    return std::views::iota(is_listed ? first[state] : 0, is_listed ? first[state + 1] : 0);
  }
  /// What a step earns by that transition, beside the reward of its place.
  [[nodiscard]] double reward_of(const Reward& reward, State from, std::size_t transition) const {
    return reward.is_of_the_model() ? transition_rewards[transition]
                                    : reward.of_transition(places[from], places[to[transition]]);
  }
  /// For a state whose row is listed.
  [[nodiscard]] double reward_of(const Reward& reward, State state) const {
    return reward.is_of_the_model() ? state_rewards[state] : reward.of_place(places[state]);
  }

  std::vector<Fate> fates;
  /// The stepper's numbers, by which random streams are keyed; and those that rewards go by.
  std::vector<State> keys;
  std::vector<State> places;
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  std::vector<double> weights;
  std::vector<double> totals;
  /// Of a generator's own reward.
  std::vector<double> state_rewards;
  std::vector<double> transition_rewards;
  /// Entry d counts the states within d steps. The last counts all.
  std::vector<State> within;
  /// For each start, the states on any of which its walks begin.
  std::vector<std::vector<State>> beginnings;

 private:
  template <class S>
  void list(const S& stepper, std::span<const Start> starts, Limits limits);
  void add_row(const auto& next, const auto& number_of);
};

/// What can become of the walks from each state, whatever the chances. From an unexplored state
/// they are taken to be able to end in any way.
class Prospects {
 public:
  using Flags = std::vector<bool>;

  /// The network must outlive it.
  explicit Prospects(const Network& network);

  /// The states from which walks can reach one for which `is_goal(state)` holds, or an unexplored
  /// one.
  [[nodiscard]] Flags reaching(const auto& is_goal) const {
    Flags goals(network_->states());
    for (State state = 0; state < goals.size(); ++state)
      goals[state] = is_goal(state) || network_->is_unexplored(state);
    return spread(std::move(goals));
  }

  /// The states from which no walk ends, and those from which some walks never do.
  [[nodiscard]] Flags trapped() const;
  [[nodiscard]] Flags may_last() const { return spread(trapped()); }

 private:
  [[nodiscard]] Flags spread(Flags goals) const;

  const Network* network_;
  std::vector<std::size_t> first_;
  std::vector<State> from_;
};

}  // namespace knightwalk::sim_detail
