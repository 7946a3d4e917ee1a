#include "exact/src/sparse/equations.hpp"

#include <numeric>

#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

Reachability::Reachability(const Chain& chain) : first_(std::size_t{chain.states()} + 1) {
  const auto for_each_transition = [&](auto visit) {
    for (State state = 0; state < chain.states(); ++state) {
      if (chain.kind(state) != StateKind::open) continue;
      for (const State next : chain.row(state).to) visit(state, next);
    }
  };
  for_each_transition([&](State /*state*/, State next) { ++first_[next]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  from_.resize(first_.back());
  for_each_transition([&](State state, State next) { from_[--first_[next]] = state; });
}

std::vector<bool> Reachability::reaching(std::vector<bool> goals) const {
  std::vector<State> queue;
  for (State state = 0; state < goals.size(); ++state) {
    if (goals[state]) queue.push_back(state);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (std::uint32_t i = first_[queue[next]]; i < first_[queue[next] + 1]; ++i) {
      if (!goals[from_[i]]) queue.push_back(from_[i]);
      goals[from_[i]] = true;
    }
  }
  return goals;
}

Equations::Equations(const Chain& given, const Batch& batch, const std::vector<bool>& wanted)
    : chain(&given), places(given.states(), kKnown) {
  const auto reach = [&](State state) {
    if (!wanted[state] || places[state] != kKnown) return;
    places[state] = 0;
    states.push_back(state);
  };
  for (const Start start : batch.starts) {
    if (!start.is_uniform()) reach(state_of(batch.board, start));
    for (State state = 0; start.is_uniform() && state < given.states(); ++state) reach(state);
  }
  for (std::size_t next = 0; next < states.size();) {
    for (const State state : given.row(states[next++]).to) reach(state);
  }
  // In the chain's own order, its rows are read from memory in turn.
  states.clear();
  for (State state = 0; state < given.states(); ++state) {
    if (places[state] == kKnown) continue;
    places[state] = static_cast<State>(states.size());
    states.push_back(state);
  }
}

// GMP's own conversion cuts off, which would turn a certain case into 0.999...
Probability nearest(const mpf_class& value) {
  if (sgn(value) == 0) return 0.0;
  mp_exp_t exponent = 0;
  mpf_get_d_2exp(&exponent, value.get_mpf_t());
  mpf_class leading = value;
  exponent > 63 ? leading >>= exponent - 63 : leading <<= 63 - exponent;
  return Probability::scaled(static_cast<double>(leading.get_ui()), exponent - 63);
}

}  // namespace knightwalk::exact_detail
