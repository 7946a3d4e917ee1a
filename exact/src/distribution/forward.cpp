// The forward recurrence on a listing: each state hands its chance on to its successors.
#include <utility>

#include "exact/src/chain/powers.hpp"
#include "exact/src/chain/whole_graph.hpp"
#include "exact/src/distribution/places.hpp"
#include "exact/src/time/questions.hpp"

namespace knightwalk::exact_detail {
namespace {

/// `values` has each state's chance or visits, and then the chance that has leaked.
template <class Value, class AmountOf>
Distribution listed_distribution(const Listing& listing, const Case& problem,
                                 const DistributionOptions& options, std::vector<Value> values,
                                 AmountOf amount_of) {
  const Chain& chain = listing.chain;
  const auto whole = pairwise_sum(0, chain.states(), [&](State state) {
    return options.visits || begins_at_one(chain, state) ? values[state] : Value(values[state] * 0);
  });
  for (std::size_t i = 0; i < listing.twinned.size(); ++i)
    values[listing.twinned[i]] += values[listing.first_twin() + i];
  PlaceList list(listing, problem, options.method, options.visits);
  for (State state = 0; state < listing.first_twin(); ++state) {
    if (listing.place_of(state)) {
      list.add(state, amount_of(values[state]));
    } else {
      values.back() += values[state];
    }
  }
  // Without targets, a board's distribution is that of the survivors.
  const bool lists_lost =
      problem.model.geometry() != nullptr ? chain.has_targets() : has_leaks(chain);
  if (lists_lost && !options.visits) list.add_leak(amount_of(values.back()));
  return std::move(list).finish(amount_of(whole));
}

/// The chances of one start's walks, of which those that have ended stay where they did. A Value is
/// a Probability, or else a whole number whose denominator grows by the graph's with each step.
template <class Graph, class Value>
class Cohort {
 public:
  Cohort(const Listing& listing, const Start& start, bool has_visits)
      : graph_(ChainGraph(listing)),
        now_(listing.chain.states() + 1),
        before_(now_),
        visits_(has_visits ? now_.size() : 0) {
    const auto first = first_chances(listing, start);
    for (const auto& entry : first) denominator_ = lcm(denominator_, entry.second.get_den());
    for (const auto& [state, chance] : first) now_[state] = value_of(chance, denominator_);
    const Chain& chain = listing.chain;
    for (State state = 0; state < chain.states(); ++state) {
      if (chain.kind(state) != StateKind::open) {
        ends_.push_back(state);
      } else if (chain.row(state).leak > 0) {
        leaks_.emplace_back(state, value_of(leak_of(chain, state), step_denominator()));
      }
    }
    ends_.push_back(chain.states());
  }

  void step() {
    now_.swap(before_);
    // Taking a chance clears its place for the next step.
    for (const State state : ends_) carry(now_[state] = std::exchange(before_[state], Value()));
    for (const auto& [state, leak] : leaks_) now_.back() += before_[state] * leak;
    graph_.for_each_row(0, 1, [&](const auto& row) {
      const Value chance = std::exchange(before_[row.state], Value());
      if (!visits_.empty()) carry(visits_[row.state] += chance);
      if (chance == 0) return;
      if constexpr (kIsWhole) {
        row.for_each([&](State to, const Value& weight) { add_product(now_[to], chance, weight); });
      } else {
        const Probability share = chance / row.total();
        row.for_each([&](std::size_t to, double weight) { now_[to] += share * weight; });
      }
    });
    if constexpr (kIsWhole) denominator_ *= step_denominator();
  }

  [[nodiscard]] const std::vector<Value>& values() const {
    return visits_.empty() ? now_ : visits_;
  }

  [[nodiscard]] Amount amount_of(const Value& value) const {
    if constexpr (kIsWhole) {
      return mpq_class(value, denominator_);
    } else {
      return value;
    }
  }

 private:
  static constexpr bool kIsWhole = std::is_same_v<Value, mpz_class>;

  /// Brings a value that a step leaves as it is to the next denominator.
  void carry([[maybe_unused]] Value& value) const {
    if constexpr (kIsWhole) value *= graph_.denominator();
  }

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

  Graph graph_;
  /// For each state, and then for the leak.
  std::vector<Value> now_;
  std::vector<Value> before_;
  /// The sum of the chances before each step. Empty unless that is wanted.
  std::vector<Value> visits_;
  mpz_class denominator_ = 1;
  std::vector<State> ends_;
  std::vector<std::pair<State, Value>> leaks_;
};

template <class Graph, class Value>
void follow_cohort(const Listing& listing, const Batch& one_start,
                   const DistributionOptions& options, const TakeDistribution& take,
                   const Progress& progress) {
  Cohort<Graph, Value> cohort(listing, one_start.starts.front(), options.visits);
  follow_steps(
      one_start.steps, progress, one_by_one([&](std::int64_t) { cohort.step(); }),
      [&](std::size_t listed) {
        take(listed_distribution(listing, one_start.problem(0, listed), options, cohort.values(),
                                 [&](const Value& value) { return cohort.amount_of(value); }));
      });
}

/// The same step as a map on the states and the leak. Any visits follow, as many values again.
PreciseMap forward_map(const Listing& listing, bool has_visits) {
  const State leak = listing.chain.states();
  PreciseMap map(std::size_t{leak + 1} * (has_visits ? 2 : 1));
  ExactRows<LongFloat> rows(listing);
  for (State state = 0; state <= leak; ++state) {
    if (state == leak || listing.chain.kind(state) != StateKind::open) {
      map[state].push_back({state, 1});
      continue;
    }
    const ExactRow<LongFloat>& row = rows(state);
    for (std::size_t i = 0; i < row.to.size(); ++i)
      map[row.to[i]].push_back({state, row.weights[i] / row.total()});
    if (sgn(row.leak) > 0) map[leak].push_back({state, row.leak / row.total()});
    if (has_visits) map[leak + 1 + state] = {{state, 1}, {leak + 1 + state, 1}};
  }
  return map;
}

void follow_by_powers(const Listing& listing, const Batch& one_start,
                      const DistributionOptions& options, const TakeDistribution& take,
                      const Progress& progress) {
  const PreciseMap map = forward_map(listing, options.visits);
  LongVector first(map.size());
  for (const auto& [state, chance] : first_chances(listing, one_start.starts.front()))
    first[state] = LongFloat(chance);
  const auto take_values = [&](std::size_t listed, const LongVector& values) {
    take(listed_distribution(listing, one_start.problem(0, listed), options,
                             LongVector(values.end() - listing.chain.states() - 1, values.end()),
                             [](const LongFloat& value) { return Amount(value); }));
  };
  follow_powers(map, first, one_start.steps, take_values, progress);
}

void follow_in_time(const Listing& listing, const Batch& one_start,
                    const DistributionOptions& options, const TakeDistribution& take,
                    const Progress& progress) {
  Flow flow = forward_flow(listing, options.visits);
  for (const auto& [state, chance] : first_chances(listing, one_start.starts.front()))
    flow.first[state] = LongFloat(chance);
  std::vector<std::size_t> wanted(listing.chain.states());
  std::iota(wanted.begin(), wanted.end(), flow.first.size() - wanted.size());
  std::size_t listed = 0;
  for (LongVector& values :
       follow_flow(std::move(flow), wanted, one_start.steps.times(), options.method,
                   {progress, options.machine.thread_count()})) {
    // Rates do not leak.
    values.emplace_back();
    take(listed_distribution(listing, one_start.problem(0, listed++), options, std::move(values),
                             [](const LongFloat& value) { return Amount(value); }));
  }
}

}  // namespace

void follow_on_listing(const Listing& listing, const Batch& one_start,
                       const DistributionOptions& options, const TakeDistribution& take,
                       const Progress& progress) {
  auto* follow = follow_cohort<ChainGraph, Probability>;
  if (options.method == ExactMethod::fraction) follow = follow_cohort<WholeChainGraph, mpz_class>;
  if (options.method == ExactMethod::markov) follow = follow_by_powers;
  if (one_start.steps.has_times()) follow = follow_in_time;
  follow(listing, one_start, options, take, progress);
}

}  // namespace knightwalk::exact_detail
