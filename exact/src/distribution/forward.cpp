// The forward recurrence: each state hands its chance on to its successors.
#include <utility>

#include "exact/src/chain/whole_graph.hpp"
#include "exact/src/distribution/places.hpp"
#include "exact/src/lattice/lattice.hpp"

namespace knightwalk::exact_detail {
namespace {

/// The chances of one start's walks. A Value is a Probability, or else a whole number whose
/// denominator grows by the graph's with each step.
template <class Graph, class Value>
class Cohort {
 public:
  static constexpr bool kIsWhole = std::is_same_v<Value, mpz_class>;

  Cohort(const Graph& graph, std::vector<Value> first, bool has_visits)
      : now(std::move(first)),
        visits(has_visits ? now.size() : 0),
        graph_(&graph),
        before_(now.size()) {}

  /// Walks that have come to one of `ends` stay there.
  void step(std::int64_t number, std::span<const State> ends = {}) {
    now.swap(before_);
    // Taking a chance clears its place for the next step. A blocked cell is never read.
    for (const State state : ends) carry(now[state] = std::exchange(before_[state], Value()));
    graph_->for_each_row(number - 1, 1, [&](const auto& row) {
      const Value chance = std::exchange(before_[row.state], Value());
      if (!visits.empty()) carry(visits[row.state] += chance);
      if (chance == 0) return;
      if constexpr (kIsWhole) {
        row.for_each([&](State to, const Value& weight) { add_product(now[to], chance, weight); });
      } else {
        const Probability share = chance / row.total();
        row.for_each([&](std::size_t to, double weight) { now[to] += share * weight; });
      }
    });
  }

  /// Brings a value that a step leaves as it is to the next denominator.
  void carry([[maybe_unused]] Value& value) const {
    if constexpr (kIsWhole) value *= graph_->denominator();
  }

  std::vector<Value> now;
  /// The sum of the chances before each step. Empty unless that is wanted.
  std::vector<Value> visits;

 private:
  const Graph* graph_;
  std::vector<Value> before_;
};

template <class Graph>
void follow_on_board(const Graph& graph, const Batch& one_start, bool has_visits,
                     const TakeDistribution& take, const Progress& progress) {
  const Start& start = one_start.starts.front();
  const Probability each = start.is_uniform() ? 1 / static_cast<double>(graph.uniform_starts()) : 0;
  Cohort cohort(graph, graph.first_values(each, Probability()), has_visits);
  if (start.is_fixed()) cohort.now[graph.state_of(start)] = 1.0;
  for (const Start::Part& part : start.parts())
    cohort.now[graph.state_of(part.start)] = part.chance;
  const auto step = [&](std::int64_t number) { cohort.step(number); };
  follow_steps(one_start.steps, progress, one_by_one(step), [&](std::size_t listed) {
    const std::vector<Probability>& values = has_visits ? cohort.visits : cohort.now;
    const Probability sum = graph.sum([&](std::size_t state) { return values[state]; });
    Distribution found{
        one_start.problem(0, listed), has_visits ? sum : std::min<Probability>(sum, 1.0), {}};
    graph.for_each_row(one_start.steps[listed], 1, [&](const auto& row) {
      if (!values[row.state].is_zero()) found.places.push_back({row.cell, values[row.state]});
    });
    take(found);
  });
}

/// A cohort on a listing, which also follows the walks that have ended.
template <class Graph, class Value>
class ListedCohort {
 public:
  ListedCohort(const Listing& listing, const Start& start, bool has_visits)
      : listing_(&listing),
        graph_(ChainGraph(listing)),
        cohort_(graph_, std::vector<Value>(listing.chain.states()), has_visits) {
    const auto first = first_chances(listing, start);
    for (const auto& entry : first) denominator_ = lcm(denominator_, entry.second.get_den());
    for (const auto& [state, chance] : first) cohort_.now[state] = value_of(chance, denominator_);
    const Chain& chain = listing.chain;
    for (State state = 0; state < chain.states(); ++state) {
      if (chain.kind(state) != StateKind::open) {
        ends_.push_back(state);
      } else if (chain.row(state).leak > 0) {
        leaks_.emplace_back(state, value_of(WholeRow(chain, state).leak(), step_denominator()));
      }
    }
  }

  void step(std::int64_t number) {
    cohort_.carry(leaked_);
    for (const auto& [state, leak] : leaks_) leaked_ += cohort_.now[state] * leak;
    cohort_.step(number, ends_);
    if constexpr (kIsWhole) denominator_ *= step_denominator();
  }

  [[nodiscard]] Distribution distribution(const Case& problem) const {
    const Chain& chain = listing_->chain;
    const bool has_visits = !cohort_.visits.empty();
    std::vector<Value> values = has_visits ? cohort_.visits : cohort_.now;
    const Value whole =
        sum_of(values, [&](State state) { return has_visits || begins_at_one(chain, state); });
    for (std::size_t i = 0; i < listing_->twinned.size(); ++i)
      values[listing_->twinned[i]] += values[listing_->first_twin() + i];
    PlaceList list(*listing_, problem, kIsWhole ? ExactMethod::fraction : ExactMethod::table,
                   has_visits);
    Value lost = leaked_;
    for (State state = 0; state < listing_->first_twin(); ++state) {
      if (listing_->place_of(state)) {
        list.add(state, amount_of(values[state]));
      } else {
        lost += values[state];
      }
    }
    // Without targets, a board's distribution is that of the survivors.
    const bool lists_lost =
        problem.model.geometry() != nullptr ? chain.has_targets() : !leaks_.empty();
    if (lists_lost && !has_visits) list.add_leak(amount_of(lost));
    return std::move(list).finish(amount_of(whole));
  }

 private:
  static constexpr bool kIsWhole = Cohort<Graph, Value>::kIsWhole;

  [[nodiscard]] mpz_class step_denominator() const {
    if constexpr (kIsWhole) return graph_.denominator();
    return 1;
  }

  static Value value_of(const mpq_class& chance, [[maybe_unused]] const mpz_class& denominator) {
    if constexpr (kIsWhole) {
      return chance.get_num() * denominator / chance.get_den();
    } else {
      return fraction_of(chance).probability();
    }
  }

  [[nodiscard]] Amount amount_of(const Value& value) const {
    if constexpr (kIsWhole) {
      return mpq_class(value, denominator_);
    } else {
      return value;
    }
  }

  static Value sum_of(const std::vector<Value>& values, const auto& counts) {
    return pairwise_sum(0, values.size(),
                        [&](State state) { return counts(state) ? values[state] : Value(); });
  }

  const Listing* listing_;
  Graph graph_;
  Cohort<Graph, Value> cohort_;
  mpz_class denominator_ = 1;
  std::vector<State> ends_;
  std::vector<std::pair<State, Value>> leaks_;
  Value leaked_{};
};

template <class Graph, class Value>
void follow_on_listing(const Listing& listing, const Batch& one_start, bool has_visits,
                       const TakeDistribution& take, const Progress& progress) {
  ListedCohort<Graph, Value> cohort(listing, one_start.starts.front(), has_visits);
  follow_steps(
      one_start.steps, progress, one_by_one([&](std::int64_t number) { cohort.step(number); }),
      [&](std::size_t listed) { take(cohort.distribution(one_start.problem(0, listed))); });
}

}  // namespace

void follow_forwards(const Operator& model, const Listing* listing, const Batch& one_start,
                     const DistributionOptions& options, const TakeDistribution& take,
                     const Progress& progress) {
  const bool visits = options.visits;
  if (options.method == ExactMethod::fraction)
    return follow_on_listing<WholeChainGraph, mpz_class>(*listing, one_start, visits, take,
                                                         progress);
  if (one_start.model.geometry() == nullptr || one_start.model.has_targets())
    return follow_on_listing<ChainGraph, Probability>(*listing, one_start, visits, take, progress);
  const Batch parts = unmixed(one_start);
  model.is_rectangle() ? follow_on_board(RectangleGraph(parts), one_start, visits, take, progress)
                       : follow_on_board(LatticeGraph(parts), one_start, visits, take, progress);
}

}  // namespace knightwalk::exact_detail
