// The steps until a walk on a chain is lost, or on a target.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "exact/src/sparse/methods.hpp"
#include "exact/src/sparse/proved_solver.hpp"
#include "exact/src/sparse/table.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr double kMomentError = 1e-26;

/// The same transitions, with the targets lost too.
Chain with_every_end_lost(const Chain& chain) {
  std::vector<State> ends;
  for (State state = 0; state < chain.states(); ++state) {
    if (chain.kind(state) != StateKind::open) ends.push_back(state);
  }
  return chain.with_ends(ends);
}

class ChainLifetimes {
 public:
  ChainLifetimes(const Batch& batch, const Progress& progress)
      : batch_(&batch), chain_(chain_of(batch)), equations_(chain_, batch, classify()) {
    ProvedSolver solver(equations_, progress);
    LongVector b(equations_.states.size(), long_float(1));
    means_ = solver.solve(b, kMomentError);
    for (std::size_t place = 0; place < b.size(); ++place) b[place] = 2 * means_[place] - 1;
    squares_ = solver.solve(b, kMomentError);
  }

  /// Without its median.
  [[nodiscard]] Lifetime from(Start start) {
    Lifetime found;
    found.decay = std::numeric_limits<double>::quiet_NaN();
    const State first = start.is_uniform() ? 0 : state_of(batch_->board, start);
    mpf_class mean = long_float();
    mpf_class square = long_float();
    std::vector<State> states;
    for (State state = first; state < (start.is_uniform() ? chain_.states() : first + 1); ++state) {
      if (start.is_uniform() && chain_.kind(state) == StateKind::lost) continue;
      states.push_back(state);
      found.can_end = found.can_end || can_end_[state];
      if (may_last_[state]) found.mean = found.variance = HUGE_VAL;
      if (equations_.places[state] == Equations::kKnown) continue;
      mean += means_[equations_.places[state]];
      square += squares_[equations_.places[state]];
    }
    if (found.mean == HUGE_VAL) return found;
    mean /= states.size();
    square /= states.size();
    const mpf_class variance = square - mean * mean;
    if (square > std::numeric_limits<double>::max())
      throw TooExpensive("the lifetime's variance is above 1e308",
                         "ask exact for a chance instead");
    found.mean = nearest(mean).to_double();
    if (variance > square * (1e15 * kMomentError)) {
      found.variance = nearest(variance).to_double();
    } else if (!std::all_of(states.begin(), states.end(), [&](State state) {
                 return certain_length(state) == std::round(found.mean);
               })) {
      found.variance = std::numeric_limits<double>::quiet_NaN();
    }
    return found;
  }

 private:
  /// Returns the states whose mean is finite, and not 0.
  std::vector<bool> classify() {
    const Reachability graph(chain_);
    std::vector<bool> states(chain_.states());
    for (State state = 0; state < chain_.states(); ++state)
      states[state] = chain_.kind(state) != StateKind::open || chain_.row(state).leak > 0;
    states = can_end_ = graph.reaching(states);
    states.flip();
    may_last_ = graph.reaching(states);
    for (State state = 0; state < chain_.states(); ++state)
      states[state] = chain_.kind(state) == StateKind::open && !may_last_[state];
    return states;
  }

  /// Of every walk from the state, or -1 if they differ. Rounding cannot tell a variance of 0.
  double certain_length(State state) {
    if (lengths_.empty()) {
      lengths_.assign(chain_.states(), 0);
      std::vector<State> order = equations_.states;
      for (const State each : order) lengths_[each] = -1;
      const auto mean_of = [&](State each) -> const mpf_class& {
        return means_[equations_.places[each]];
      };
      std::sort(order.begin(), order.end(),
                [&](State a, State b) { return mean_of(a) < mean_of(b); });
      for (const State each : order) {
        const Chain::Row row = chain_.row(each);
        const double left = row.leak > 0 ? 0 : lengths_[row.to.front()];
        const auto is_alike = [&](State next) { return lengths_[next] == left; };
        if (left >= 0 && std::all_of(row.to.begin(), row.to.end(), is_alike))
          lengths_[each] = left + 1;
      }
    }
    return lengths_[state];
  }

  const Batch* batch_;
  Chain chain_;
  std::vector<bool> can_end_;
  /// Whether a walk may never end.
  std::vector<bool> may_last_;
  Equations equations_;
  LongVector means_;
  LongVector squares_;
  std::vector<double> lengths_;
};

/// Marks the starts that have a median, for all that is known, and returns their places.
std::vector<std::size_t> starts_with_medians(const Batch& batch, const Chain& ending,
                                             double uniform_scale, std::vector<Lifetime>& found,
                                             const Progress& progress) {
  Batch lasting{Board::of(ending)};
  for (const Start start : batch.starts)
    lasting.starts.push_back(start.is_uniform() ? start
                                                : Start::state(state_of(batch.board, start)));
  const bool any_last = std::any_of(found.begin(), found.end(),
                                    [](const Lifetime& one) { return one.mean == HUGE_VAL; });
  const std::vector<Probability> chances =
      any_last ? solve_endless(lasting, progress) : std::vector<Probability>(found.size());
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double scale =
        batch.starts[i].is_uniform() ? uniform_scale * ending.states_not_lost() : 1;
    found[i].lacks_median = chances[i] * scale < 0.5 + 1e-14;
    if (found[i].lacks_median) places.push_back(i);
  }
  return places;
}

/// Takes steps for about a second, or a thousand of them, while rounding leaves no doubt.
void add_medians(const Batch& batch, std::vector<Lifetime>& found, const Progress& progress) {
  const Chain chain = chain_of(batch);
  const double uniform_scale = 1.0 / std::max<State>(1, chain.states_not_lost());
  SparseTable table(with_every_end_lost(chain), 1);
  std::vector<std::size_t> open =
      starts_with_medians(batch, table.chain(), uniform_scale, found, progress);
  const auto most_steps = std::max<std::int64_t>(
      1000, 1'000'000'000 / static_cast<std::int64_t>(chain.transitions() + 100 + 4 * open.size()));
  const double rounding_of_a_step = table_rounding({batch.board, batch.moves, Start::uniform(), 1});
  for (std::int64_t step = 0; step <= most_steps && !open.empty(); ++step, table.step()) {
    if (progress && step % 64 == 0)
      progress(static_cast<double>(step) / static_cast<double>(most_steps));
    const double doubt = rounding_of_a_step * static_cast<double>(step + 1);
    std::erase_if(open, [&](std::size_t i) {
      const Start start = batch.starts[i];
      const double excess = (start.is_uniform() ? table.sum() * uniform_scale
                                                : table.at(state_of(batch.board, start)))
                                .to_double() -
                            0.5;
      if (excess > doubt) return false;
      found[i].lacks_median = excess > -doubt && std::abs(excess) > 1e-15;
      if (!found[i].lacks_median) found[i].median = step;
      return true;
    });
  }
}

}  // namespace

std::vector<Lifetime> sparse_moments(const Batch& batch, const Progress& progress) {
  ChainLifetimes lifetimes(batch, progress);
  std::vector<Lifetime> found;
  found.reserve(batch.starts.size());
  for (const Start start : batch.starts) found.push_back(lifetimes.from(start));
  return found;
}

std::vector<Lifetime> sparse_lifetimes(const Batch& batch, const Progress& progress) {
  Stages stages(progress, 2);
  std::vector<Lifetime> found = sparse_moments(batch, stages.next(1));
  add_medians(batch, found, stages.next(1));
  return found;
}

}  // namespace knightwalk::exact_detail
