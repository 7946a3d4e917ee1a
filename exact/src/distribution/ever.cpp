// Where walks end, and the visits that they pay on the way, without a limit on the steps.
#include <algorithm>
#include <cmath>

#include "exact/src/chain/equations.hpp"
#include "exact/src/distribution/places.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The ways in which a walk can turn out: each end that has a place, each closed class, and last
/// the leak, which takes in the ends that have none.
struct Outcomes {
  static constexpr State kNone = ~State{0};
  struct Outcome {
    State first = 0;
    /// Of a closed class, and otherwise 0.
    std::size_t size = 0;
  };

  explicit Outcomes(const Listing& listing)
      : graph(listing.chain),
        of_state(listing.chain.states(), kNone),
        is_transient(listing.chain.states()) {
    const Chain& chain = listing.chain;
    const std::vector<std::vector<State>> classes = graph.closed_classes(chain);
    auto next = classes.begin();
    for (State state = 0; state < chain.states(); ++state) {
      if (next != classes.end() && next->front() == state) {
        for (const State member : *next) of_state[member] = leak();
        list.push_back({state, next++->size()});
      } else if (chain.kind(state) != StateKind::open && listing.place_of(state)) {
        of_state[state] = leak();
        list.push_back({state});
      }
    }
    for (State state = 0; state < chain.states(); ++state) {
      if (of_state[state] == kNone && chain.kind(state) != StateKind::open)
        of_state[state] = leak();
      is_transient[state] = of_state[state] == kNone;
    }
  }

  [[nodiscard]] State leak() const { return static_cast<State>(list.size()); }

  /// Calls `visit(outcome, weight, total)` for each way in which one step from a transient state
  /// settles the walk.
  void for_each_exit(const Chain& chain, State state, const auto& visit) const {
    const Chain::Row row = chain.row(state);
    if (row.leak == 0 && std::ranges::all_of(row.to, [&](State to) { return is_transient[to]; }))
      return;
    const WholeRow whole(chain, state);
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (!is_transient[row.to[i]]) visit(of_state[row.to[i]], whole.weights[i], whole.total);
    }
    if (row.leak == 0) return;
    const mpq_class lost = whole.leak();
    visit(leak(), lost.get_num(), lost.get_den());
  }

  Reachability graph;
  std::vector<Outcome> list;
  std::vector<State> of_state;
  std::vector<bool> is_transient;
};

/// A Number is a fraction or a long float. No step subtracts, so a rare outcome keeps its digits.
template <class Number>
class EverSolver {
 public:
  EverSolver(const Listing& listing, const Batch& batch)
      : listing_(&listing), batch_(&batch), outcomes_(listing), has_leaks_(has_leaks(chain())) {}

  Distribution visits(std::size_t start, const Progress& progress) {
    const Start& from = batch_->starts[start];
    Numbers values = visits_from(from, progress);
    Number sum = number(0);
    for (const Number& value : values) sum += value;
    std::vector<bool> is_endless(chain().states());
    for (const State state : reached(from)) {
      const State outcome = outcomes_.of_state[state];
      is_endless[state] = outcome < outcomes_.leak() && outcomes_.list[outcome].size > 0;
    }
    for (std::size_t i = 0; i < listing_->twinned.size(); ++i)
      values[listing_->twinned[i]] = values[listing_->first_twin() + i];
    const Amount infinite = Probability(HUGE_VAL);
    PlaceList list = list_for(start, true);
    for (State state = 0; state < listing_->first_twin(); ++state) {
      if (listing_->place_of(state)) list.add(state, is_endless[state] ? infinite : values[state]);
    }
    return std::move(list).finish(std::ranges::count(is_endless, true) > 0 ? infinite : sum);
  }

  Distribution outcomes(std::size_t start, const Progress& progress) {
    // One solve gives all outcomes from one start, or else one outcome from all starts.
    const Numbers chances = outcomes_.list.size() < batch_->starts.size()
                                ? outcomes_backwards(start, progress)
                                : outcomes_forwards(batch_->starts[start], progress);
    PlaceList list = list_for(start, false);
    Number counted = number(0);
    for (std::size_t i = 0; i < outcomes_.list.size(); ++i) {
      const auto [first, size] = outcomes_.list[i];
      list.add(first, chances[i], size);
      if (begins_at_one(chain(), first)) counted += chances[i];
    }
    if (has_leaks_ || sgn(chances.back()) > 0) list.add_leak(chances.back());
    return std::move(list).finish(counted);
  }

 private:
  using Numbers = std::vector<Number>;

  [[nodiscard]] const Chain& chain() const { return listing_->chain; }
  static Number number(const mpq_class& value) {
    return quotient<Number>(value.get_num(), value.get_den());
  }
  [[nodiscard]] PlaceList list_for(std::size_t start, bool has_visits) const {
    return {*listing_, batch_->problem(start, batch_->steps.size() - 1),
            std::is_same_v<Number, mpq_class> ? ExactMethod::fraction : ExactMethod::markov,
            has_visits};
  }

  /// The open states that walks from the start come to.
  [[nodiscard]] std::vector<State> reached(const Start& start) const {
    std::vector<bool> is_open(chain().states());
    for (State state = 0; state < is_open.size(); ++state)
      is_open[state] = chain().kind(state) == StateKind::open;
    return Equations(*listing_, unmixed({&start, 1}), is_open).states;
  }

  /// For each state, and 0 for one that is not transient.
  Numbers visits_from(const Start& start, const Progress& progress) {
    if (batch_->starts.size() > 1 && !shared_) {
      shared_.emplace(*listing_, unmixed(batch_->starts), outcomes_.is_transient);
      // Each start alone would try at least this much elimination.
      const double work = std::min(2e7, 3e5 * static_cast<double>(batch_->starts.size()));
      solve_shared_ = eliminated<Number>(*shared_, work, progress);
    }
    std::optional<Equations> own;
    if (!solve_shared_) own.emplace(*listing_, unmixed({&start, 1}), outcomes_.is_transient);
    const Equations& equations = own ? *own : *shared_;
    Numbers x(equations.states.size(), number(0));
    for (const auto& [state, chance] : first_chances(*listing_, start)) {
      if (outcomes_.is_transient[state]) x[equations.places[state]] = number(chance);
    }
    x = own ? solve_equations(equations, x, Direction::forwards, progress) : solve_shared_(x);
    Numbers visits(chain().states(), number(0));
    for (std::size_t place = 0; place < x.size(); ++place)
      visits[equations.states[place]] = x[place];
    return visits;
  }

  Numbers outcomes_forwards(const Start& start, const Progress& progress) {
    Numbers chances(outcomes_.leak() + 1, number(0));
    for (const auto& [state, chance] : first_chances(*listing_, start)) {
      if (!outcomes_.is_transient[state]) chances[outcomes_.of_state[state]] += number(chance);
    }
    const Numbers visits = visits_from(start, progress);
    for (State state = 0; state < visits.size(); ++state) {
      if (sgn(visits[state]) == 0) continue;
      outcomes_.for_each_exit(chain(), state, [&](State outcome, auto& weight, auto& total) {
        chances[outcome] += visits[state] * quotient<Number>(weight, total);
      });
    }
    return chances;
  }

  Numbers outcomes_backwards(std::size_t start, const Progress& progress) {
    if (by_start_.empty()) {
      by_start_.assign(batch_->starts.size(), Numbers(outcomes_.leak() + 1, number(0)));
      Stages stages(progress, outcomes_.leak() + 1);
      for (State outcome = 0; outcome <= outcomes_.leak(); ++outcome)
        solve_backwards(outcome, stages.next(1));
    }
    return std::move(by_start_[start]);
  }

  void solve_backwards(State outcome, const Progress& progress) {
    std::vector<bool> wanted(chain().states());
    for (State state = 0; state < wanted.size(); ++state) {
      wanted[state] = outcomes_.is_transient[state]
                          ? outcome == outcomes_.leak() && chain().row(state).leak > 0
                          : outcomes_.of_state[state] == outcome;
    }
    wanted = outcomes_.graph.reaching(wanted);
    for (State state = 0; state < wanted.size(); ++state)
      wanted[state] = wanted[state] && outcomes_.is_transient[state];
    const Equations equations(*listing_, unmixed(batch_->starts), wanted);
    Numbers x(equations.states.size(), number(0));
    for (std::size_t place = 0; place < x.size(); ++place) {
      outcomes_.for_each_exit(chain(), equations.states[place],
                              [&](State to, auto& weight, auto& total) {
                                if (to == outcome) x[place] += quotient<Number>(weight, total);
                              });
    }
    x = solve_equations(equations, x, Direction::backwards, progress);
    for (std::size_t start = 0; start < by_start_.size(); ++start) {
      for (const auto& [state, chance] : first_chances(*listing_, batch_->starts[start])) {
        Number& sum = by_start_[start][outcome];
        if (outcomes_.of_state[state] == outcome) sum += number(chance);
        if (wanted[state]) sum += number(chance) * x[equations.places[state]];
      }
    }
  }

  const Listing* listing_;
  const Batch* batch_;
  Outcomes outcomes_;
  bool has_leaks_;
  /// The equations of all starts, and their solver unless the elimination took too long.
  std::optional<Equations> shared_;
  std::function<Numbers(Numbers)> solve_shared_;
  std::vector<Numbers> by_start_;
};

template <class Number>
EverDistributions solver_for(const Listing& listing, const Batch& batch, bool has_visits) {
  return [has_visits, solver = std::make_shared<EverSolver<Number>>(listing, batch)](
             std::size_t start, const Progress& progress) {
    return has_visits ? solver->visits(start, progress) : solver->outcomes(start, progress);
  };
}

}  // namespace

EverDistributions ever_distributions(const Listing& listing, const Batch& batch,
                                     const DistributionOptions& options) {
  return options.method == ExactMethod::fraction
             ? solver_for<mpq_class>(listing, batch, options.visits)
             : solver_for<mpf_class>(listing, batch, options.visits);
}

}  // namespace knightwalk::exact_detail
