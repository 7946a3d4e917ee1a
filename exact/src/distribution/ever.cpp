// Where walks end, and the visits that they pay on the way, without a limit on the steps.
#include <algorithm>
#include <cmath>

#include "exact/src/chain/solver.hpp"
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
      : of_state(listing.chain.states(), kNone), is_transient(listing.chain.states()) {
    const Chain& chain = listing.chain;
    const std::vector<std::vector<State>> classes = Reachability(chain).closed_classes(chain);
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

  std::vector<Outcome> list;
  std::vector<State> of_state;
  std::vector<bool> is_transient;
};

/// A Number is a fraction or a long float. No step subtracts, so a rare outcome keeps its digits.
template <class Number>
class EverSolver {
 public:
  EverSolver(const Listing& listing, const Batch& batch, const DistributionOptions& options)
      : listing_(&listing),
        batch_(&batch),
        outcomes_(listing),
        has_leaks_(has_leaks(chain())),
        // One solve gives all outcomes from one start, or else one outcome from all starts.
        direction_(!options.visits && outcomes_.list.size() < batch.starts.size()
                       ? Direction::backwards
                       : Direction::forwards),
        effort_{{}, options.machine.thread_count(), error_for(options.digits)},
        equations_(listing, unmixed(batch.starts), outcomes_.is_transient) {}

  Distribution visits(std::size_t start, const Progress& progress) {
    const Start& from = batch_->starts[start];
    Numbers values = flows_from(from, progress);
    Number sum = 0;
    std::vector<bool> is_endless = reached(from);
    for (State state = 0; state < values.size(); ++state) {
      if (!outcomes_.is_transient[state]) values[state] = 0;
      sum += values[state];
      is_endless[state] = is_endless[state] && !outcomes_.is_transient[state];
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
    const Numbers chances = direction_ == Direction::backwards
                                ? outcomes_backwards(start, progress)
                                : outcomes_forwards(batch_->starts[start], progress);
    PlaceList list = list_for(start, false);
    Number counted = 0;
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
  [[nodiscard]] PlaceList list_for(std::size_t start, bool has_visits) const {
    return {*listing_, batch_->problem(start, batch_->steps.size() - 1),
            std::is_same_v<Number, mpq_class> ? ExactMethod::fraction : ExactMethod::markov,
            has_visits};
  }

  /// Whether each state is open, and walks from the start come to it.
  [[nodiscard]] std::vector<bool> reached(const Start& start) const {
    std::vector<bool> is_open(chain().states());
    for (State state = 0; state < is_open.size(); ++state)
      is_open[state] = chain().kind(state) == StateKind::open;
    return reached_from(*listing_, unmixed({&start, 1}), is_open);
  }

  /// The chance that a step from a transient state leaks.
  Number leak_at(State state) {
    if (!outcomes_.is_transient[state] || chain().row(state).leak == 0) return 0;
    return rows_(state).leak;
  }

  /// The visits to each transient state, and for the others the chance to come there first.
  Numbers flows_from(const Start& start, const Progress& progress) {
    Numbers flows(chain().states());
    for (const auto& [state, chance] : first_chances(*listing_, start))
      flows[state] += Number(chance);
    solver_.solve(flows, {progress, effort_.threads, effort_.error});
    return flows;
  }

  Numbers outcomes_forwards(const Start& start, const Progress& progress) {
    Numbers chances(outcomes_.leak() + 1);
    const Numbers flows = flows_from(start, progress);
    for (State state = 0; state < flows.size(); ++state) {
      if (!outcomes_.is_transient[state]) chances[outcomes_.of_state[state]] += flows[state];
      chances.back() += flows[state] * leak_at(state);
    }
    return chances;
  }

  Numbers outcomes_backwards(std::size_t start, const Progress& progress) {
    if (by_start_.empty()) {
      by_start_.assign(batch_->starts.size(), Numbers(outcomes_.leak() + 1));
      Stages stages(progress, outcomes_.leak() + 1);
      for (State outcome = 0; outcome <= outcomes_.leak(); ++outcome)
        solve_backwards(outcome, stages.next(1));
    }
    return std::move(by_start_[start]);
  }

  void solve_backwards(State outcome, const Progress& progress) {
    Numbers x(chain().states());
    for (State state = 0; state < x.size(); ++state) {
      if (outcome == outcomes_.leak()) x[state] = leak_at(state);
      if (outcomes_.of_state[state] == outcome) x[state] = 1;
    }
    solver_.solve(x, {progress, effort_.threads, effort_.error});
    for (std::size_t start = 0; start < by_start_.size(); ++start) {
      for (const auto& [state, chance] : first_chances(*listing_, batch_->starts[start]))
        by_start_[start][outcome] += Number(chance) * x[state];
    }
  }

  const Listing* listing_;
  const Batch* batch_;
  Outcomes outcomes_;
  bool has_leaks_;
  Direction direction_;
  Effort effort_;
  /// Those of all starts.
  Equations equations_;
  Solver<Number> solver_{equations_, direction_};
  ExactRows<Number> rows_{*listing_};
  std::vector<Numbers> by_start_;
};

template <class Number>
EverDistributions solver_for(const Listing& listing, const Batch& batch,
                             const DistributionOptions& options) {
  return [has_visits = options.visits,
          solver = std::make_shared<EverSolver<Number>>(listing, batch, options)](
             std::size_t start, const Progress& progress) {
    return has_visits ? solver->visits(start, progress) : solver->outcomes(start, progress);
  };
}

}  // namespace

EverDistributions ever_distributions(const Listing& listing, const Batch& batch,
                                     const DistributionOptions& options) {
  return options.method == ExactMethod::fraction ? solver_for<mpq_class>(listing, batch, options)
                                                 : solver_for<LongFloat>(listing, batch, options);
}

}  // namespace knightwalk::exact_detail
