#include "exact/src/totals/for_ever.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "exact/src/chain/solver.hpp"
#include "exact/src/methods.hpp"

namespace knightwalk::exact_detail {
namespace {

/// A Number is a fraction or a long float. The gains and the losses are solved apart, since the
/// proof of the digits needs equations in which nothing is negative.
template <class Number>
class TotalSolver {
 public:
  using Numbers = std::vector<Number>;

  TotalSolver(const Batch& batch, std::vector<Start> starts, Effort effort)
      : listing(listing_for(batch, starts)),
        totals(listing, batch.quantity.reward()),
        starts_(std::move(starts)),
        may_last_(batch.quantity.discount() > 0
                      ? std::vector<bool>(listing.chain.states())
                      : Reachability(listing.chain).may_last(listing.chain)),
        effort_(std::move(effort)) {
    Effort finer = effort_;
    if (batch.quantity.reward().has_both_signs()) finer.error = kErrorOfTotals / 2;
    for (Numbers* part : {&totals.gains, &totals.losses}) {
      if (!part->empty()) add_up(*part, as_written(batch.quantity.discount()), finer);
    }
  }

  /// For each state that the starts reach and whose walks end, the mean sum of `earned` over them.
  [[nodiscard]] Numbers summed(Numbers earned, const mpq_class& discount) const {
    add_up(earned, discount, effort_);
    return earned;
  }

  [[nodiscard]] bool is_transient(State state) const {
    return listing.chain.kind(state) == StateKind::open && !may_last_[state];
  }
  [[nodiscard]] bool may_last(const Start& start) const {
    bool found = false;
    listing.for_each_first(start, [&](State state, int) { found = found || may_last_[state]; });
    return found;
  }
  /// The gains and the losses together.
  [[nodiscard]] Number scale_at(State state) const {
    return 2 * totals.gains[state] - totals.net(state);
  }

  /// The mean of `value_at(state)` over the first states of the start's walks.
  [[nodiscard]] Number from(const Start& start, const auto& value_at) const {
    Number sum = 0;
    return sum /= listing.for_each_first(
               start, [&](State state, int places) { sum += value_at(state) * places; });
  }
  [[nodiscard]] Number mean_from(const Start& start) const {
    Number mean = from(start, [&](State state) { return totals.net(state); });
    // What is left of a fair game is only the rounding of the long floats.
    if constexpr (std::is_same_v<Number, LongFloat>) {
      if (abs(mean) <
          from(start, [&](State state) { return scale_at(state); }) * (kErrorOfTotals / 32))
        mean = 0;
    }
    return mean;
  }

  Listing listing;
  /// Of whole walks.
  StepRewards<Number> totals;

 private:
  void add_up(Numbers& values, const mpq_class& discount, const Effort& effort) const {
    std::vector<bool> wanted(values.size());
    for (State state = 0; state < wanted.size(); ++state) {
      wanted[state] = is_transient(state);
      if (!wanted[state]) values[state] = 0;
    }
    Equations equations(listing, starts_, wanted);
    equations.discount = discount;
    Solver<Number>(equations, Direction::backwards).solve(values, effort);
  }

  /// Only time has the symmetries by which a listing may be folded.
  static Listing listing_for(const Batch& batch, std::span<const Start> starts) {
    const OperatorPtr model = operator_of(batch);
    return batch.quantity.reward().is_time() ? model->listing(starts) : model->whole_listing();
  }

  std::vector<Start> starts_;
  std::vector<bool> may_last_;
  Effort effort_;
};

/// For each state, the variance that its step, or a unit of time there, adds to the total.
LongVector step_variances(const TotalSolver<LongFloat>& solver, const Quantity& quantity) {
  const Reward& reward = quantity.reward();
  const bool has_rates = solver.listing.chain.has_rates();
  const LongFloat factor = has_rates ? 1 : LongFloat(discount_factor(quantity));
  LongVector variances(solver.listing.chain.states());
  for (State state = 0; state < variances.size(); ++state) {
    if (!solver.is_transient(state)) continue;
    const State from = solver.listing.original(state);
    const Chain::Row row = solver.listing.chain.row(state);
    const LongFloat later = solver.totals.net(state) - (has_rates ? 0 : reward.of_place(from));
    variances[state] = later * later * row.leak;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      const LongFloat gap =
          factor * solver.totals.net(row.to[i]) + reward.of_transition(from, row.to[i]) - later;
      variances[state] += gap * gap * (row.weights[i] / (has_rates ? 1 : row.total));
    }
  }
  return variances;
}

/// From any state, a walk outlasts e times the longest mean with a chance of at most 1 / e. With
/// rates, the same is said of the rewards' sizes, which one transition may overshoot.
Probability tail_of(const TotalSolver<LongFloat>& solver, const Quantity& quantity) {
  const Reward& reward = quantity.reward();
  const double span = reward.most() - reward.least();
  if (solver.listing.chain.has_rates()) {
    LongFloat most;
    for (State state = 0; state < solver.listing.chain.states(); ++state)
      most = std::max(most, solver.scale_at(state));
    return (nearest(most) * std::numbers::e + (reward.transitions().empty() ? 0 : span)) *
           (reward.has_both_signs() ? 2 : 1);
  }
  if (quantity.discount() > 0) return HUGE_VAL;
  const LongVector means = reward.is_time()
                               ? solver.totals.gains
                               : solver.summed(LongVector(solver.listing.chain.states(), 1), 0);
  return (nearest(std::ranges::max(means)) * std::numbers::e + 1) * span;
}

}  // namespace

template <class Number>
StepRewards<Number>::StepRewards(const Listing& listing, const Reward& reward)
    : gains(listing.chain.states()) {
  ExactRows<Number> rows(listing);
  for (State state = 0; state < gains.size(); ++state) {
    if (listing.chain.kind(state) != StateKind::open) continue;
    const auto add = [&](const Number& value) {
      if (sgn(value) < 0 && losses.empty()) losses.resize(gains.size());
      (sgn(value) < 0 ? losses : gains)[state] += abs(value);
    };
    const State from = listing.original(state);
    add(as_earned<Number>(reward, reward.is_time() ? 1 : reward.of_place(from)));
    const std::span<const State> to = listing.chain.row(state).to;
    if (std::ranges::all_of(to, [&](State next) { return reward.of_transition(from, next) == 0; }))
      continue;
    const ExactRow<Number>& row = rows(state);
    for (std::size_t i = 0; i < to.size(); ++i)
      add(as_earned<Number>(reward, reward.of_transition(from, to[i])) * row.weights[i] / row.unit);
  }
}
template struct StepRewards<mpq_class>;
template struct StepRewards<LongFloat>;

mpq_class discount_factor(const Quantity& quantity) {
  return 1 / (1 + as_written(quantity.discount()));
}

std::vector<Probability> means_for_ever(const Batch& batch, const Effort& effort) {
  const TotalSolver<LongFloat> solver(batch, batch.starts, effort);
  std::vector<Probability> means;
  means.reserve(batch.starts.size());
  for (const Start& start : batch.starts)
    means.push_back(solver.may_last(start) ? HUGE_VAL : nearest(solver.mean_from(start)));
  return means;
}

std::vector<Fraction> exact_means_for_ever(const Batch& batch, const Progress& progress) {
  const TotalSolver<mpq_class> solver(batch, batch.starts, {progress});
  std::vector<Fraction> means;
  means.reserve(batch.starts.size());
  for (const Start& start : batch.starts)
    means.push_back(solver.may_last(start) ? infinite_fraction()
                                           : fraction_of(solver.mean_from(start)));
  return means;
}

std::vector<Total> totals_for_ever(const Batch& batch, const Effort& effort) {
  // All states are solved, so that a start's tail does not depend on the others of its batch.
  const TotalSolver<LongFloat> solver(batch, {Start::uniform()}, effort);
  const mpq_class discount = as_written(batch.quantity.discount());
  const mpq_class of_squares = discount * (batch.model.has_rates() ? mpq_class(2) : 2 + discount);
  const LongVector variances = solver.summed(step_variances(solver, batch.quantity), of_squares);
  const Probability tail = tail_of(solver, batch.quantity);
  std::vector<Total> all;
  all.reserve(batch.starts.size());
  for (const Start& start : batch.starts) {
    Total& total = all.emplace_back(Total{HUGE_VAL, HUGE_VAL, {HUGE_VAL}});
    if (solver.may_last(start)) continue;
    const LongFloat mean = solver.mean_from(start);
    const LongFloat scale = solver.from(start, [&](State state) { return solver.scale_at(state); });
    const LongFloat variance = solver.from(start, [&](State state) {
      const LongFloat gap = solver.totals.net(state) - mean;
      return variances[state] + gap * gap;
    });
    total = {nearest(mean), nearest(scale), {nearest(variance), HUGE_VAL, tail}};
  }
  return all;
}

}  // namespace knightwalk::exact_detail
