#include "sim/src/ever/network.hpp"

#include <numeric>

#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk::sim_detail {

void Network::add_row(const auto& next, const auto& number_of) {
  for (const auto& position : next.to) to.push_back(number_of(position));
  weights.insert(weights.end(), next.weights.begin(), next.weights.end());
  if (next.leak == 0) return;
  to.push_back(0);
  weights.push_back(next.leak);
}

template <class S>
void Network::list(const S& stepper, std::span<const Start> starts, Limits limits) {
  using Position = S::Position;
  typename S::Slots slots(stepper);
  slots.clear();
  std::vector<Position> positions(1);
  fates = {Fate::fails};
  keys = places = {std::numeric_limits<State>::max()};
  const auto number_of = [&](const Position& at) {
    std::uint32_t& slot = slots[at];
    if (slot != 0) return slot;
    slot = states();
    positions.push_back(at);
    fates.push_back(stepper.arrival(at));
    if constexpr (ListingStepper<S>) {
      keys.push_back(at);
      places.push_back(stepper.original(at));
    } else {
      keys.push_back(slot);
      places.push_back(slot);
    }
    return slot;
  };
  if constexpr (ListingStepper<S>) {
    for (State state = 0; limits.is_whole && state < stepper.states(); ++state) number_of(state);
  }
  for (const Start& start : starts) {
    const auto any_of = stepper.starts(start);
    std::vector<State>& own = beginnings.emplace_back();
    for (std::size_t i = 0; i < any_of.size(); ++i) own.push_back(number_of(any_of[i]));
  }

  typename S::RowSpace space;
  within = {states()};
  for (State state = 0; state < states() && states() < limits.states; ++state) {
    if (state == within.back()) within.push_back(states());
    if (std::ssize(within) > limits.depth) break;
    double total = 0;
    if (fates[state] == Fate::goes_on) {
      const Position at = std::exchange(positions[state], {});
      const auto next = stepper.row(at, space);
      if constexpr (!ListingStepper<S>) {
        state_rewards.resize(state);
        state_rewards.push_back(stepper.reward(at));
        std::ranges::transform(space.successors, std::back_inserter(transition_rewards),
                               &GeneratorModel::Successor::reward);
      }
      add_row(next, number_of);
      total = next.total;
    }
    totals.push_back(total);
    first.push_back(to.size());
  }
  within.push_back(states());
}

Network::Network(const Model& model, std::span<const Start> starts, Limits limits) {
  with_stepper(model, [&]<class S>() {
    // A plain board is a lattice without rules, and only a lattice has rows.
    using Rows = std::conditional_t<std::same_as<S, BoardStepper>, LatticeStepper, S>;
    list(Rows(model), starts, limits);
  });
}

Prospects::Prospects(const Network& network)
    : network_(&network), first_(network.states() + 1), from_(network.to.size()) {
  for (const State next : network.to) ++first_[next];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (State state = 0; state < network.states(); ++state) {
    for (const std::size_t i : network.row(state)) from_[--first_[network.to[i]]] = state;
  }
}

Prospects::Flags Prospects::trapped() const {
  Flags flags = reaching([&](State state) { return network_->fates[state] != Fate::goes_on; });
  flags.flip();
  return flags;
}

Prospects::Flags Prospects::spread(Flags goals) const {
  std::vector<State> open;
  for (State state = 0; state < goals.size(); ++state) {
    if (goals[state]) open.push_back(state);
  }
  while (!open.empty()) {
    const State state = open.back();
    open.pop_back();
    for (std::size_t i = first_[state]; i < first_[state + 1]; ++i) {
      if (goals[from_[i]]) continue;
      goals[from_[i]] = true;
      open.push_back(from_[i]);
    }
  }
  return goals;
}

}  // namespace knightwalk::sim_detail
