#include "exact/src/chain/equations.hpp"

#include <numeric>

namespace knightwalk::exact_detail {
namespace {

/// Those states, and then all that `next(state)` leads to and that were not yet met.
template <class Next>
std::vector<State> breadth_first(std::vector<State> found, std::vector<bool>& is_met, Next next) {
  for (const State state : found) is_met[state] = true;
  for (std::size_t done = 0; done < found.size(); ++done) {
    for (const State state : next(found[done])) {
      if (!is_met[state]) found.push_back(state);
      is_met[state] = true;
    }
  }
  return found;
}

/// The graph alone settles the values that are 0 or 1.
struct Settled {
  explicit Settled(const Chain& chain) : is_one(chain.states()), is_unknown(chain.states()) {
    const Reachability graph(chain);
    const auto or_leaking = [&](std::vector<bool> states) {
      for (State state = 0; state < chain.states(); ++state)
        states[state] =
            states[state] || (chain.kind(state) == StateKind::open && chain.row(state).leak > 0);
      return states;
    };
    const StateKind sought = chain.has_targets() ? StateKind::target : StateKind::lost;
    std::vector<bool> goals(chain.states());
    for (State state = 0; state < chain.states(); ++state)
      goals[state] = chain.kind(state) == sought;
    // Without targets, the goal is a state from which no walk is lost.
    if (!chain.has_targets()) (goals = graph.reaching(or_leaking(goals))).flip();
    std::vector<bool> is_zero = graph.reaching(goals);
    is_zero.flip();
    (is_one = graph.reaching(or_leaking(is_zero))).flip();
    for (State state = 0; state < chain.states(); ++state)
      is_unknown[state] = !is_zero[state] && !is_one[state];
  }

  std::vector<bool> is_one;
  std::vector<bool> is_unknown;
};

template <class Number>
std::vector<Number> values_for_ever(const Listing& listing, std::span<const Start> starts,
                                    const Progress& progress) {
  const auto whole_number = [](bool value) { return quotient<Number>(value ? 1 : 0, 1); };
  const Chain& chain = listing.chain;
  const Settled settled(chain);
  const Equations equations(listing, starts, settled.is_unknown);
  std::vector<Number> b(equations.states.size(), whole_number(false));
  for (std::size_t place = 0; place < b.size(); ++place) {
    const std::span<const State> to = chain.row(equations.states[place]).to;
    if (std::none_of(to.begin(), to.end(), [&](State next) { return settled.is_one[next]; }))
      continue;
    const WholeRow row(chain, equations.states[place]);
    mpz_class weight = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (settled.is_one[to[i]]) weight += row.weights[i];
    }
    b[place] = quotient<Number>(weight, row.total);
  }
  const std::vector<Number> x = solve_equations(equations, b, Direction::backwards, progress);
  const auto value_at = [&](State state) {
    return settled.is_unknown[state] ? x[equations.places[state]]
                                     : whole_number(settled.is_one[state]);
  };
  std::vector<Number> values;
  for (const Start& start : starts) {
    Number& value = values.emplace_back(whole_number(false));
    value /= listing.for_each_first(
        start, [&](State state, int places) { value += value_at(state) * places; });
  }
  return values;
}

}  // namespace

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

std::vector<State> Reachability::nearest_first(std::vector<State> goals) const {
  std::vector<bool> is_met(first_.size());
  return breadth_first(std::move(goals), is_met, [&](State state) { return predecessors(state); });
}

std::vector<bool> Reachability::reaching(const std::vector<bool>& goals) const {
  std::vector<State> listed;
  for (State state = 0; state < goals.size(); ++state) {
    if (goals[state]) listed.push_back(state);
  }
  std::vector<bool> reach(goals.size());
  for (const State state : nearest_first(std::move(listed))) reach[state] = true;
  return reach;
}

std::vector<bool> Reachability::can_end(const Chain& chain) const {
  std::vector<bool> ends(chain.states());
  for (State state = 0; state < chain.states(); ++state)
    ends[state] = chain.kind(state) != StateKind::open || chain.row(state).leak > 0;
  return reaching(ends);
}

std::vector<bool> Reachability::may_last(const Chain& chain) const {
  std::vector<bool> is_stuck = can_end(chain);
  is_stuck.flip();
  return reaching(is_stuck);
}

// Each state that cannot end, and is not yet owned, takes all that reach it and have no owner. What
// it reaches has no earlier owner, so its class is closed if it has just taken all of that.
std::vector<std::vector<State>> Reachability::closed_classes(const Chain& chain) const {
  std::vector<bool> is_owned = can_end(chain);
  std::vector<bool> is_met(chain.states());
  std::vector<std::vector<State>> classes;
  for (State owner = 0; owner < chain.states(); ++owner) {
    if (is_owned[owner]) continue;
    breadth_first({owner}, is_owned, [&](State state) { return predecessors(state); });
    bool is_closed = true;
    std::vector<State> members = breadth_first({owner}, is_met, [&](State state) {
      is_closed = is_closed && is_owned[state];
      return is_owned[state] ? chain.row(state).to : std::span<const State>();
    });
    // A state that no owner has yet will be searched again.
    for (const State state : members) is_met[state] = is_owned[state];
    std::ranges::sort(members);
    if (is_closed) classes.push_back(std::move(members));
  }
  std::ranges::sort(classes);
  return classes;
}

Equations::Equations(const Listing& listing, std::span<const Start> starts,
                     const std::vector<bool>& wanted)
    : chain(&listing.chain), places(chain->states(), kKnown) {
  const auto reach = [&](State state) {
    if (!wanted[state] || places[state] != kKnown) return;
    places[state] = 0;
    states.push_back(state);
  };
  for (const Start& start : starts) {
    if (!start.is_uniform()) reach(listing.state_of(start));
    for (State state = 0; start.is_uniform() && state < chain->states(); ++state) reach(state);
  }
  for (std::size_t next = 0; next < states.size();) {
    for (const State state : chain->row(states[next++]).to) reach(state);
  }
  // In the chain's own order, its rows are read from memory in turn.
  states.clear();
  for (State state = 0; state < chain->states(); ++state) {
    if (places[state] == kKnown) continue;
    places[state] = static_cast<State>(states.size());
    states.push_back(state);
  }
}

WholeRow Equations::row(std::size_t place) const {
  WholeRow whole(*chain, states[place]);
  if (discount_factor == 1) return whole;
  for (mpz_class& weight : whole.weights) weight *= discount_factor.get_num();
  whole.total *= discount_factor.get_den();
  return whole;
}

std::vector<Certainty> certainties_for_ever(const Batch& batch) {
  const auto sure = [](bool one) {
    return one ? Certainty::always_survives : Certainty::always_lost;
  };
  const OperatorPtr model = operator_of(batch);
  if (const std::optional<bool> lasts = model->lasts_for_ever())
    return std::vector(batch.starts.size(), sure(*lasts));
  const Listing listing = model->listing(batch.starts);
  const Settled settled(listing.chain);
  std::vector<Certainty> all;
  all.reserve(batch.starts.size());
  for (const Start& start : batch.starts) {
    // The values of Certainty serve as bits.
    unsigned endings = 0;
    listing.for_each_first(start, [&](State state, int /*places*/) {
      endings |= static_cast<unsigned>(settled.is_unknown[state] ? Certainty::uncertain
                                                                 : sure(settled.is_one[state]));
    });
    all.push_back(static_cast<Certainty>(endings));
  }
  return all;
}

std::vector<Probability> chances_for_ever(const Listing& listing, std::span<const Start> starts,
                                          const Progress& progress) {
  std::vector<Probability> values;
  for (const mpf_class& value : values_for_ever<mpf_class>(listing, starts, progress))
    values.push_back(std::min<Probability>(nearest(value), 1.0));
  return values;
}

std::vector<Probability> chances_for_ever(const Batch& batch, const Progress& progress) {
  const OperatorPtr model = operator_of(batch);
  if (const std::optional<bool> lasts = model->lasts_for_ever())
    return std::vector(batch.starts.size(), Probability(*lasts ? 1 : 0));
  return chances_for_ever(model->listing(batch.starts), batch.starts, progress);
}

std::vector<Fraction> fractions_for_ever(const Batch& batch, const Progress& progress) {
  const OperatorPtr model = operator_of(batch);
  if (const std::optional<bool> lasts = model->lasts_for_ever())
    return std::vector(batch.starts.size(), fraction_of(*lasts ? 1 : 0));
  std::vector<Fraction> values;
  for (const mpq_class& value :
       values_for_ever<mpq_class>(model->listing(batch.starts), batch.starts, progress))
    values.push_back(fraction_of(value));
  return values;
}

}  // namespace knightwalk::exact_detail
