// The method markov on a rectangle, where the chain usually settles long before its last step.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "exact/src/chain/powers.hpp"
#include "exact/src/methods.hpp"
#include "exact/src/rectangle/move_graph.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::exact_detail {
namespace {

/// Told that the survival from each state, at the listed step, is its value times `factor`.
using TakeSurvival =
    std::function<void(std::size_t listed, const LongVector& values, const LongFloat& factor)>;

/// The one factor by which every state fell, if it is sure enough to be applied that many times.
///
/// The matrix has no negative entry, so the least and the greatest factor of one period bound those
/// of all later periods (Collatz and Wielandt).
std::optional<LongFloat> settled_rate(const LongVector& before, const LongVector& after,
                                      std::int64_t periods) {
  LongFloat least = 1;
  LongFloat most = 0;
  for (std::size_t state = 0; state < before.size(); ++state) {
    if (sgn(before[state]) == 0) continue;
    const LongFloat rate = after[state] / before[state];
    if (rate < least) least = rate;
    if (rate > most) most = rate;
  }
  const LongFloat doubt = (most - least) * static_cast<double>(periods) * 1e18;
  return doubt <= least ? std::optional(most) : std::nullopt;
}

LongFloat power(LongFloat base, std::int64_t exponent) {
  LongFloat product = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) product *= base;
  }
  return product;
}

/// A power iteration, until every state decays at one rate, which then holds for ever. Where that
/// takes longer than squaring the matrix would, it squares.
class Follower {
 public:
  Follower(const MoveGraph& component, const Steps& steps, const TakeSurvival& take)
      : component_(&component),
        steps_(&steps),
        take_(&take),
        map_(component.states()),
        now_(component.states(), 1),
        next_(now_) {
    const LongFloat share = LongFloat(1) / static_cast<double>(component.total_weight);
    for (std::size_t state = 0; state < map_.size(); ++state) {
      const auto& edges = component.edges[state];
      for (const MoveGraph::Edge edge : edges)
        map_[state].push_back({static_cast<std::size_t>(edge.to), share * edge.weight});
      step_seconds_ += kSecondsPerPreciseTerm * static_cast<double>(edges.size() + 1);
    }
  }

  /// Throws TooExpensive if the component is too large to square, and has not settled by
  /// `patience` steps.
  void run(double patience, const Progress& progress) {
    const std::int64_t period = common_period(*component_);
    const double squaring =
        squaring_seconds(static_cast<double>(component_->states()), steps_->last());
    while (walk_to(step_ + 8 + step_ / 8)) {
      const auto done = static_cast<double>(step_);
      const auto left = static_cast<double>(steps_->last() - step_);
      if (progress) progress(done / std::min(done + left, done + patience / 20));
      if (period <= step_) {
        const LongVector before = now_;
        if (!walk_to(step_ + period)) return;
        if (const auto rate = settled_rate(before, now_, steps_->last() / period)) {
          return extrapolate(*rate, period);
        }
      }
      if (std::min(done, left) * step_seconds_ > squaring) return square(progress);
      if (done > patience && std::min(squaring, left * step_seconds_) > kMaxSeconds) give_up();
    }
  }

 private:
  void advance() {
    apply(map_, now_, next_);
    now_.swap(next_);
    ++step_;
  }

  /// Hands over the listed steps on the way. Returns whether any are left.
  bool walk_to(std::int64_t step) {
    while (true) {
      if (step_ == (*steps_)[listed_]) (*take_)(listed_++, now_, 1);
      if (listed_ == steps_->size()) return false;
      if (step_ >= step) return true;
      advance();
    }
  }

  void extrapolate(const LongFloat& rate, std::int64_t period) {
    for (std::int64_t phase = 0; phase < period; ++phase, advance()) {
      for (std::size_t listed = listed_; listed < steps_->size(); ++listed) {
        const std::int64_t ahead = (*steps_)[listed] - step_;
        if (ahead < 0 || ahead % period != 0) continue;
        (*take_)(listed, now_, power(rate, ahead / period));
      }
    }
  }

  void square(const Progress& progress) {
    std::vector<std::int64_t> ahead;
    for (const std::int64_t step : steps_->list().subspan(listed_)) ahead.push_back(step - step_);
    const auto take = [&](std::size_t index, const LongVector& values) {
      (*take_)(listed_ + index, values, 1);
    };
    follow_powers(map_, now_, Steps(ahead), take, progress);
  }

  [[noreturn]] void give_up() const {
    throw TooExpensive(
        fmt::format(
            "the method markov cannot vouch for any digit: parts of the board decay at different "
            "rates, and its {} states are too many to square",
            grouped(component_->states())),
        fmt::format("the method simd takes up to {} steps", grouped(kMaxStepsOneByOne)));
  }

  const MoveGraph* component_;
  const Steps* steps_;
  const TakeSurvival* take_;
  PreciseMap map_;
  LongVector now_;
  LongVector next_;
  std::int64_t step_ = 0;
  std::size_t listed_ = 0;
  double step_seconds_ = 0;
};

/// About when the chain of a piece that can retrace its steps has converged to 30 digits.
double settling_steps(const BoardBatch& batch) {
  return 200 + 4 * crossing_steps(batch.board, batch.moves);
}

}  // namespace

Cost markov_cost(const BoardBatch& batch) {
  const auto steps = static_cast<double>(batch.steps.last());
  const double states =
      std::min(reachable_cells(batch), static_cast<double>(batch.board.cells()) /
                                           Symmetry::quick_fold(batch.board, batch.moves));
  const double step_seconds = kSecondsPerPreciseTerm * states * (move_count(batch.moves) + 1);
  const double surely =
      std::min(steps * step_seconds, 2 * squaring_seconds(states, batch.steps.last()));
  const double hopefully = std::min(surely, settling_steps(batch) * step_seconds);
  // A narrow door delays convergence, but needs many holes. One-way moves on a plain board prevent
  // it. Otherwise, where this is the only method left, it is worth a try.
  const bool is_needed = batch.steps.last() > kMaxStepsOneByOne;
  const Board& board = batch.board;
  const bool may_have_door =
      4 * (board.cells() - board.open_cells()) >= std::min(board.rows(), board.cols());
  const bool hopes = (can_retrace(batch.moves) && !may_have_door) ||
                     (is_needed && (board.has_blocked_cells() || !is_one_way(batch.moves)));
  return {(hopes ? hopefully : surely) + 130 * step_seconds + 3e-7 * cases_of(batch),
          states * (500 + 60 * move_count(batch.moves))};
}

Curves solve_by_markov(const BoardBatch& batch, const Progress& progress) {
  const Listing board = folded_listing(batch);
  const MoveGraph chain = MoveGraph::of(board.chain);
  std::vector<std::vector<std::size_t>> starts_of(chain.states());
  std::vector<std::size_t> uniform_starts;
  for (std::size_t i = 0; i < batch.starts.size(); ++i) {
    const Start start = batch.starts[i];
    (start.is_uniform() ? uniform_starts : starts_of[board.state_of(start)]).push_back(i);
  }

  Curves curves(batch.starts.size(), {batch.steps});
  LongVector over_all_cells(uniform_starts.empty() ? 0 : batch.steps.size());
  Stages stages(progress, static_cast<double>(chain.states()));
  // Each connected component has a decay rate of its own.
  for (const std::vector<int>& component : components_of(chain)) {
    const TakeSurvival take = [&](std::size_t listed, const LongVector& values,
                                  const LongFloat& factor) {
      for (std::size_t i = 0; i < component.size(); ++i) {
        if (starts_of[component[i]].empty() && uniform_starts.empty()) continue;
        const LongFloat survival = values[i] * factor;
        for (const std::size_t start : starts_of[component[i]])
          curves[start].values[listed] = nearest(survival);
        if (!uniform_starts.empty())
          over_all_cells[listed] += survival * board.places(component[i]);
      }
    };
    Follower(chain.part(component), batch.steps, take)
        .run(20 * settling_steps(batch), stages.next(static_cast<double>(component.size())));
  }

  for (std::size_t listed = 0; listed < over_all_cells.size(); ++listed) {
    over_all_cells[listed] /= static_cast<double>(batch.board.open_cells());
    for (const std::size_t start : uniform_starts) {
      curves[start].values[listed] = nearest(over_all_cells[listed]);
    }
  }
  return curves;
}

}  // namespace knightwalk::exact_detail
