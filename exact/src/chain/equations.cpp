#include "exact/src/chain/equations.hpp"

#include <numeric>

#include "exact/src/chain/components.hpp"
#include "exact/src/chain/solver.hpp"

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
                                    const Effort& effort) {
  const Settled settled(listing.chain);
  const Equations equations(listing, starts, settled.is_unknown);
  std::vector<Number> x(listing.chain.states());
  for (State state = 0; state < x.size(); ++state) {
    if (settled.is_one[state]) x[state] = 1;
  }
  Solver<Number>(equations, Direction::backwards).solve(x, effort);
  std::vector<Number> values;
  for (const Start& start : starts) {
    Number& value = values.emplace_back();
    value /=
        listing.for_each_first(start, [&](State state, int places) { value += x[state] * places; });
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

std::vector<bool> reached_from(const Listing& listing, std::span<const Start> starts,
                               const std::vector<bool>& wanted) {
  if (has_uniform(starts)) return wanted;
  std::vector<bool> is_met = wanted;
  is_met.flip();
  std::vector<State> firsts;
  for (const Start& start : starts) {
    if (const State state = listing.state_of(start); wanted[state]) firsts.push_back(state);
  }
  std::vector<bool> reached(wanted.size());
  const auto successors = [&](State state) { return listing.chain.row(state).to; };
  for (const State state : breadth_first(std::move(firsts), is_met, successors))
    reached[state] = true;
  return reached;
}

Equations::Equations(const Listing& of, std::span<const Start> starts,
                     const std::vector<bool>& wanted)
    : listing(&of) {
  Components found(reached_from(of, starts, wanted),
                   [&](State state) { return chain().row(state).to; });
  places = std::move(found.of);
  firsts = std::move(found.sizes);
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  states.resize(firsts.empty() ? 0 : firsts.back());
  for (State state = chain().states(); state-- > 0;) {
    if (places[state] != kKnown) states[places[state] = --firsts[places[state]]] = state;
  }
}

std::size_t Component::links() const {
  std::size_t count = 0;
  for (const State from : states()) {
    for (const State to : equations->chain().row(from).to) count += to != from && holds(to) ? 1 : 0;
  }
  return count;
}

Moments proved_moments(const Equations& equations, std::span<const int> lengths,
                       const Effort& effort) {
  Solver<LongFloat> solver(equations, Direction::backwards);
  const auto within = [&](double error) {
    const Effort finer{effort.progress, effort.threads, error};
    Moments found{LongVector(equations.chain().states()), {}, 1e16 * error};
    for (const State state : equations.states) found.means[state] = 1;
    solver.solve(found.means, finer);
    found.squares = found.means;
    const double step = equations.chain().has_rates() ? 0 : 1;
    for (const State state : equations.states) found.squares[state] = 2 * found.means[state] - step;
    solver.solve(found.squares, finer);
    return found;
  };
  // A variance is a difference, but seldom one that needs many spare digits.
  Moments found = within(1e-19);
  const auto is_sure = [&](State state) {
    const LongFloat& mean = found.means[state];
    return lengths[state] >= 0 || mean * mean < found.squares[state] * (1 - found.least_variance);
  };
  return std::ranges::all_of(equations.states, is_sure) ? found : within(1e-27);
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
                                          const Effort& effort) {
  std::vector<Probability> values;
  for (const LongFloat& value : values_for_ever<LongFloat>(listing, starts, effort))
    values.push_back(std::min<Probability>(nearest(value), 1.0));
  return values;
}

std::vector<Probability> chances_for_ever(const Batch& batch, const Effort& effort) {
  const OperatorPtr model = operator_of(batch);
  if (const std::optional<bool> lasts = model->lasts_for_ever())
    return std::vector(batch.starts.size(), Probability(*lasts ? 1 : 0));
  return chances_for_ever(model->listing(batch.starts), batch.starts, effort);
}

std::vector<Fraction> fractions_for_ever(const Batch& batch, const Progress& progress) {
  const OperatorPtr model = operator_of(batch);
  if (const std::optional<bool> lasts = model->lasts_for_ever())
    return std::vector(batch.starts.size(), fraction_of(*lasts ? 1 : 0));
  std::vector<Fraction> values;
  for (const mpq_class& value :
       values_for_ever<mpq_class>(model->listing(batch.starts), batch.starts, {progress}))
    values.push_back(fraction_of(value));
  return values;
}

}  // namespace knightwalk::exact_detail
