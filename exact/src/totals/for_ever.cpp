#include "exact/src/totals/for_ever.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "exact/src/chain/equations.hpp"
#include "exact/src/methods.hpp"

namespace knightwalk::exact_detail {
namespace {

/// A Number is a fraction or a long float. The gains and the losses are solved apart, since the
/// proof of the digits needs equations in which nothing is negative.
template <class Number>
class TotalSolver {
 public:
  using Numbers = std::vector<Number>;

  TotalSolver(const Batch& batch, std::vector<Start> starts, const Progress& progress)
      : listing(listing_for(batch, starts)),
        starts_(std::move(starts)),
        graph_(listing.chain),
        may_last_(batch.quantity.discount() > 0 ? std::vector<bool>(listing.chain.states())
                                                : graph_.may_last(listing.chain)),
        progress_(&progress) {
    const Reward& reward = batch.quantity.reward();
    gains = losses = zeros();
    for (State state = 0; state < gains.size(); ++state) {
      const StepReward step(listing, reward, state);
      gains[state] = number(step.gains);
      losses[state] = number(step.losses);
    }
    const double error = reward.has_both_signs() ? kErrorOfTotals / 2 : 1e-17;
    gains = summed(gains, discount_factor(batch.quantity), error);
    losses = summed(losses, discount_factor(batch.quantity), error);
  }

  static Number number(const mpq_class& value) {
    return quotient<Number>(value.get_num(), value.get_den());
  }
  [[nodiscard]] Numbers zeros() const { return Numbers(listing.chain.states(), number(0)); }

  /// For each state that the starts reach and whose walks end, the mean sum of `earned` over them.
  [[nodiscard]] Numbers summed(const Numbers& earned, const mpq_class& factor,
                               double error = 1e-17) const {
    std::vector<bool> wanted(earned.size());
    for (State state = 0; state < wanted.size(); ++state) wanted[state] = sgn(earned[state]) > 0;
    wanted = graph_.reaching(wanted);
    for (State state = 0; state < wanted.size(); ++state)
      wanted[state] = wanted[state] && is_transient(state);
    Equations equations(listing, starts_, wanted);
    equations.discount_factor = factor;
    equations.error = error;
    Numbers x;
    x.reserve(equations.states.size());
    for (const State state : equations.states) x.push_back(earned[state]);
    x = solve_equations(equations, x, Direction::backwards, *progress_);
    Numbers sums = zeros();
    for (std::size_t place = 0; place < x.size(); ++place) sums[equations.states[place]] = x[place];
    return sums;
  }

  [[nodiscard]] bool is_transient(State state) const {
    return listing.chain.kind(state) == StateKind::open && !may_last_[state];
  }
  [[nodiscard]] bool may_last(const Start& start) const {
    bool found = false;
    listing.for_each_first(start, [&](State state, int) { found = found || may_last_[state]; });
    return found;
  }
  [[nodiscard]] Number mean_at(State state) const { return gains[state] - losses[state]; }

  /// The mean of `value_at(state)` over the first states of the start's walks.
  [[nodiscard]] Number from(const Start& start, const auto& value_at) const {
    Number sum = number(0);
    return sum /= listing.for_each_first(
               start, [&](State state, int places) { sum += value_at(state) * places; });
  }
  [[nodiscard]] Number mean_from(const Start& start) const {
    const Number gained = from(start, [&](State state) { return gains[state]; });
    Number mean = gained - from(start, [&](State state) { return losses[state]; });
    // What is left of a fair game is only the rounding of the long floats.
    if constexpr (std::is_same_v<Number, mpf_class>) {
      if (abs(mean) < gained * (kErrorOfTotals / 16)) mean = 0;
    }
    return mean;
  }

  Listing listing;
  Numbers gains;
  Numbers losses;

 private:
  /// Only time has the symmetries by which a listing may be folded.
  static Listing listing_for(const Batch& batch, std::span<const Start> starts) {
    const OperatorPtr model = operator_of(batch);
    return batch.quantity.reward().is_time() ? model->listing(starts) : model->whole_listing();
  }

  std::vector<Start> starts_;
  Reachability graph_;
  std::vector<bool> may_last_;
  const Progress* progress_;
};

/// For each state, the variance that its step adds to the total.
LongVector step_variances(const TotalSolver<mpf_class>& solver, const Quantity& quantity) {
  const Reward& reward = quantity.reward();
  const mpf_class factor = TotalSolver<mpf_class>::number(discount_factor(quantity));
  LongVector variances = solver.zeros();
  mpf_class gap = long_float();
  for (State state = 0; state < variances.size(); ++state) {
    if (!solver.is_transient(state)) continue;
    const State from = solver.listing.original(state);
    const Chain::Row row = solver.listing.chain.row(state);
    const mpf_class later = solver.mean_at(state) - reward.of_place(from);
    variances[state] = later * later * row.leak;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      gap = factor * solver.mean_at(row.to[i]) + reward.of_transition(from, row.to[i]) - later;
      variances[state] += gap * gap * (row.weights[i] / row.total);
    }
  }
  return variances;
}

/// From any state, a walk outlasts e times the longest mean with a chance of at most 1 / e.
Probability tail_of(const TotalSolver<mpf_class>& solver, const Quantity& quantity) {
  if (quantity.discount() > 0) return HUGE_VAL;
  const Reward& reward = quantity.reward();
  const LongVector means = reward.is_time()
                               ? solver.gains
                               : solver.summed(LongVector(solver.gains.size(), long_float(1)), 1);
  return (nearest(std::ranges::max(means)) * std::numbers::e + 1) *
         (reward.most() - reward.least());
}

}  // namespace

StepReward::StepReward(const Listing& listing, const Reward& reward, State state) {
  if (listing.chain.kind(state) != StateKind::open) return;
  const auto add = [&](const mpq_class& value) { (value > 0 ? gains : losses) += abs(value); };
  const State from = listing.original(state);
  add(reward.is_time() ? 1 : as_written(reward.of_place(from)));
  const std::span<const State> to = listing.chain.row(state).to;
  if (std::ranges::all_of(to, [&](State next) { return reward.of_transition(from, next) == 0; }))
    return;
  const WholeRow row(listing.chain, state);
  for (std::size_t i = 0; i < to.size(); ++i)
    add(as_written(reward.of_transition(from, to[i])) * row.weights[i] / row.total);
}

mpq_class discount_factor(const Quantity& quantity) {
  return 1 / (1 + as_written(quantity.discount()));
}

std::vector<Probability> means_for_ever(const Batch& batch, const Progress& progress) {
  const TotalSolver<mpf_class> solver(batch, batch.starts, progress);
  std::vector<Probability> means;
  means.reserve(batch.starts.size());
  for (const Start& start : batch.starts)
    means.push_back(solver.may_last(start) ? HUGE_VAL : nearest(solver.mean_from(start)));
  return means;
}

std::vector<Fraction> exact_means_for_ever(const Batch& batch, const Progress& progress) {
  const TotalSolver<mpq_class> solver(batch, batch.starts, progress);
  std::vector<Fraction> means;
  means.reserve(batch.starts.size());
  for (const Start& start : batch.starts)
    means.push_back(solver.may_last(start) ? infinite_fraction()
                                           : fraction_of(solver.mean_from(start)));
  return means;
}

std::vector<Total> totals_for_ever(const Batch& batch, const Progress& progress) {
  // All states are solved, so that a start's tail does not depend on the others of its batch.
  const TotalSolver<mpf_class> solver(batch, {Start::uniform()}, progress);
  const mpq_class factor = discount_factor(batch.quantity);
  const LongVector variances =
      solver.summed(step_variances(solver, batch.quantity), factor * factor);
  const Probability tail = tail_of(solver, batch.quantity);
  std::vector<Total> all;
  all.reserve(batch.starts.size());
  for (const Start& start : batch.starts) {
    Total& total = all.emplace_back(Total{HUGE_VAL, HUGE_VAL, {HUGE_VAL}});
    if (solver.may_last(start)) continue;
    const mpf_class mean = solver.mean_from(start);
    const mpf_class scale = solver.from(
        start, [&](State state) { return mpf_class(solver.gains[state] + solver.losses[state]); });
    const mpf_class variance = solver.from(start, [&](State state) {
      const mpf_class gap = solver.mean_at(state) - mean;
      return mpf_class(variances[state] + gap * gap);
    });
    total = {nearest(mean), nearest(scale), {nearest(variance), HUGE_VAL, tail}};
  }
  return all;
}

}  // namespace knightwalk::exact_detail
