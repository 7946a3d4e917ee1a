#include "exact/src/time/questions.hpp"

#include <algorithm>
#include <numeric>

#include "exact/src/chain/equations.hpp"
#include "exact/src/totals/for_ever.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Kolmogorov's backward equations, with a value for each state in each of some layers. The last
/// value of all stays at 1.
class BackwardFlow {
 public:
  BackwardFlow(const Batch& batch, std::size_t layers)
      : listing(operator_of(batch)->whole_listing()),
        flow(layers * listing.chain.states() + 1),
        batch_(&batch),
        layers_(layers) {
    flow.first.back() = 1;
  }

  [[nodiscard]] std::size_t index(std::size_t layer, State state) const {
    return layer * listing.chain.states() + state;
  }

  /// Makes the state's value follow those of its successors, and fade at the rate `discount`.
  void add_row(std::size_t layer, State state, const LongFloat& discount) {
    const ExactRow<LongFloat>& row = rows(state);
    flow.outflows[index(layer, state)] = row.outflow + discount;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (row.to[i] != state) feed(layer, state, index(layer, row.to[i]), row.weights[i]);
    }
  }

  void feed(std::size_t layer, State state, std::size_t from, const LongFloat& rate) {
    if (sgn(rate) > 0) flow.inflows[index(layer, state)].push_back({from, rate});
  }

  /// A curve for each start, of `value_of(means)`, which has the mean of each layer.
  template <class ValueOf>
  [[nodiscard]] auto curves(ExactMethod method, const Effort& effort, ValueOf value_of) && {
    std::vector<std::size_t> wanted;
    for (const Start& start : batch_->starts) {
      listing.for_each_first(start, [&](State state, int /*places*/) {
        for (std::size_t layer = 0; layer < layers_; ++layer) wanted.push_back(index(layer, state));
      });
    }
    const std::vector<LongVector> found =
        follow_flow(std::move(flow), wanted, batch_->steps.times(), method, effort);
    auto all = blank_curves<decltype(value_of(LongVector()))>(*batch_, effort.threads);
    LongVector means(layers_);
    for (std::size_t listed = 0; listed < found.size(); ++listed) {
      auto next = found[listed].begin();
      for (std::size_t start = 0; start < all.size(); ++start) {
        std::ranges::fill(means, LongFloat());
        const State places = listing.for_each_first(batch_->starts[start], [&](State, int) {
          for (LongFloat& mean : means) mean += *next++;
        });
        for (LongFloat& mean : means) mean /= places;
        all[start].values[listed] = value_of(means);
      }
    }
    return all;
  }

  Listing listing;
  ExactRows<LongFloat> rows{listing};
  Flow flow;

 private:
  const Batch* batch_;
  std::size_t layers_;
};

/// A state from which nothing can change the outcome keeps its value, and slows no other.
Curves chances_in_time(const Batch& batch, ExactMethod method, const Effort& effort) {
  BackwardFlow equations(batch, 1);
  const Chain& chain = equations.listing.chain;
  std::vector<bool> decides(chain.states());
  for (State state = 0; state < chain.states(); ++state)
    decides[state] =
        chain.kind(state) == (chain.has_targets() ? StateKind::target : StateKind::lost);
  decides = Reachability(chain).reaching(decides);
  for (State state = 0; state < chain.states(); ++state) {
    equations.flow.first[state] = begins_at_one(chain, state) ? 1 : 0;
    if (decides[state] && chain.kind(state) == StateKind::open) equations.add_row(0, state, 0);
  }
  return std::move(equations).curves(method, effort, [](const LongVector& means) {
    return std::min<Probability>(nearest(means[0]), 1.0);
  });
}

/// The layers of a total are the means of its gains G and its losses L, and then those of
/// G^2 + L^2 and of 2 G L. A reward of one sign has only the first of each pair, for its size.
class TotalFlow {
 public:
  TotalFlow(const Batch& batch, bool has_squares)
      : reward_(&batch.quantity.reward()),
        signs_(reward_->has_both_signs() ? 2 : 1),
        has_squares_(has_squares),
        equations_(batch, signs_ * (has_squares ? 2 : 1)) {
    const auto discount = as_written<LongFloat>(batch.quantity.discount());
    const Chain& chain = equations_.listing.chain;
    for (State state = 0; state < chain.states(); ++state) {
      if (chain.kind(state) != StateKind::open) continue;
      for (std::size_t sign = 0; sign < signs_; ++sign) {
        equations_.add_row(sign, state, discount);
        if (has_squares) equations_.add_row(signs_ + sign, state, 2 * discount);
      }
      add_rewards(state);
    }
  }

  /// `value_of(mean, scale, mean square)` gives each value.
  [[nodiscard]] auto curves(ExactMethod method, const Effort& effort, const auto& value_of) && {
    return std::move(equations_).curves(method, effort, [&](const LongVector& means) {
      const auto second = [&](std::size_t layer) { return signs_ > 1 ? means[layer + 1] : 0; };
      const LongFloat net = means[0] - second(0);
      return value_of(signs_ == 1 && reward_->least() < 0 ? -net : net, means[0] + second(0),
                      has_squares_ ? means[signs_] - second(signs_) : 0);
    });
  }

 private:
  void add_rewards(State state) {
    const State from = equations_.listing.original(state);
    const std::size_t one = equations_.flow.first.size() - 1;
    const auto add = [&](double value, const LongFloat& rate, State to, bool is_event) {
      const LongFloat size = abs(as_earned<LongFloat>(*reward_, value));
      const std::size_t sign = value < 0 ? signs_ - 1 : 0;
      equations_.feed(sign, state, one, rate * size);
      if (!has_squares_) return;
      if (is_event) equations_.feed(signs_, state, one, rate * size * size);
      for (std::size_t other = 0; other < signs_; ++other) {
        equations_.feed(signs_ + (other == sign ? 0 : 1), state, equations_.index(other, to),
                        2 * rate * size);
      }
    };
    add(reward_->of_place(from), 1, state, false);
    if (reward_->transitions().empty()) return;
    const ExactRow<LongFloat>& row = equations_.rows(state);
    for (std::size_t i = 0; i < row.to.size(); ++i)
      add(reward_->of_transition(from, row.to[i]), row.weights[i], row.to[i], true);
  }

  const Reward* reward_;
  std::size_t signs_;
  bool has_squares_;
  BackwardFlow equations_;
};

}  // namespace

Curves solve_in_time(const Batch& batch, ExactMethod method, const Effort& effort) {
  if (!batch.quantity.is_total()) return chances_in_time(batch, method, effort);
  return TotalFlow(batch, false).curves(method, effort, [](const LongFloat& mean, const auto&...) {
    return nearest(mean);
  });
}

std::vector<Curve<Total>> totals_in_time(const Batch& batch, ExactMethod method,
                                         const Effort& effort) {
  // The variance is a difference, and a test needs one that is not too small.
  const double rounding = 4 * error_bound(batch, method);
  const auto total_of = [&](const LongFloat& mean, const LongFloat& scale,
                            const LongFloat& square) {
    const LongFloat variance = abs(square - mean * mean) + (abs(square) + scale * scale) * rounding;
    return Total{nearest(mean), nearest(scale), {nearest(variance)}};
  };
  return TotalFlow(batch, true).curves(method, effort, total_of);
}

// Within any time above 0, a walk may have no event, or any number of them.
std::vector<Curve<Certainty>> certainties_in_time(const Batch& batch) {
  const Listing listing = operator_of(batch)->whole_listing();
  const std::vector<Certainty> for_ever = certainties_for_ever(batch);
  std::vector<Curve<Certainty>> curves(batch.starts.size(), {batch.steps});
  for (std::size_t start = 0; start < curves.size(); ++start) {
    // The values of Certainty serve as bits.
    unsigned endings = 0;
    listing.for_each_first(batch.starts[start], [&](State state, int /*places*/) {
      endings |=
          static_cast<unsigned>(begins_at_one(listing.chain, state) ? Certainty::always_survives
                                                                    : Certainty::always_lost);
    });
    const auto at_once = static_cast<Certainty>(endings);
    std::ranges::fill(curves[start].values,
                      at_once == for_ever[start] ? at_once : Certainty::uncertain);
    if (batch.steps.times().front() == 0) curves[start].values.front() = at_once;
  }
  return curves;
}

Flow forward_flow(const Listing& listing, bool has_visits) {
  const State states = listing.chain.states();
  Flow flow(std::size_t{states} * (has_visits ? 2 : 1));
  ExactRows<LongFloat> rows(listing);
  for (State state = 0; state < states; ++state) {
    if (listing.chain.kind(state) != StateKind::open) continue;
    const ExactRow<LongFloat>& row = rows(state);
    flow.outflows[state] = row.outflow;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (row.to[i] != state) flow.inflows[row.to[i]].push_back({state, row.weights[i]});
    }
    if (has_visits) flow.inflows[states + state].push_back({state, 1});
  }
  return flow;
}

double events_in(const Batch& batch) {
  return (operator_of(batch)->size().fastest + 2 * batch.quantity.discount()) *
         batch.steps.times().back();
}

FlowSize flow_size(const Batch& batch, double values_per_state) {
  const ModelSize size = operator_of(batch)->size();
  const double starts =
      static_cast<double>(batch.starts.size()) + (has_uniform(batch.starts) ? size.states : 0);
  return {values_per_state * size.states + 1, values_per_state * size.transitions, events_in(batch),
          static_cast<double>(batch.steps.times().size()), values_per_state * starts};
}

Cost cost_in_time(const Batch& batch, ExactMethod method) {
  const bool has_two = batch.quantity.is_total() && batch.quantity.reward().has_both_signs();
  Cost cost = flow_cost(flow_size(batch, has_two ? 4 : 1), method);
  cost.bytes += operator_of(batch)->size().bytes_to_build;
  return cost;
}

double rounding_in_time(const Case& problem) {
  const double row = operator_of(problem.model, problem.horizon())->size().longest_row;
  return flow_rounding(flow_size(batch_of(problem), 1),
                       row * (problem.quantity().is_total() ? 4 : 1));
}

}  // namespace knightwalk::exact_detail
