// The methods that keep a count or a weight for each occupied state.
#include <cmath>
#include <utility>

#include "knightwalk/base/sums.hpp"
#include "sim/src/chains/methods.hpp"
#include "sim/src/chains/row_draw.hpp"
#include "sim/src/chains/transitions.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/population.hpp"
#include "sim/src/counts/random_rounding.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

template <class Splitter>
class StateCounts {
 public:
  void operator()(const Transitions& transitions, const Block& block, BlockResult& found) {
    Splitter splitter(block.key);
    arrivals_.begin(transitions.states(), 1);
    std::uint64_t going = 0;
    std::uint64_t succeeded = 0;
    const auto land = [&](State state, std::uint64_t count) {
      if (transitions.fate(state) == Fate::succeeds) succeeded += count;
      if (transitions.fate(state) != Fate::goes_on || count == 0) return;
      arrivals_.add({static_cast<int>(state), 0}, count);
      going += count;
    };
    State start = 0;
    const std::span<const State> starts = transitions.states_of(block.start, start);
    scatter(0, std::ssize(starts), block.walks, splitter,
            [&](std::int64_t index, std::uint64_t count) { land(starts[index], count); });
    const Steps& steps = *block.steps;
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      for (; step < steps[listed] && going > 0; ++step) {
        block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
        arrivals_.move_into(sites_);
        going = 0;
        for (const auto& site : sites_) {
          const Chain::Row row = transitions.row(site.cell.row, space_);
          const std::span<const std::uint64_t> counts = draw_.counts(row, site.amount, splitter);
          for (std::size_t i = 0; i < row.to.size(); ++i) land(row.to[i], counts[i]);
        }
      }
      found.add_survivors(listed, succeeded + (transitions.counts_going() ? going : 0));
    }
  }

 private:
  Arrivals<std::uint64_t> arrivals_;
  std::vector<Site<std::uint64_t>> sites_;
  Transitions::RowSpace space_;
  RowDraw draw_;
};

class StateWeights {
 public:
  void operator()(const Transitions& transitions, const Block& block, BlockResult& found) {
    Binomial binomial(block.key);
    arrivals_.begin(transitions.states(), 1);
    succeeded_ = 0.0;
    failed_ = {};
    State start = 0;
    const std::span<const State> starts = transitions.states_of(block.start, start);
    for (const State state : starts)
      land(transitions.fate(state), state, 1 / static_cast<double>(starts.size()));
    end_step();
    const Steps& steps = *block.steps;
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      for (; step < steps[listed] && !sites_.empty(); ++step) {
        block.progress(static_cast<double>(step) / static_cast<double>(steps.last()));
        for (const auto& site : sites_) {
          const Chain::Row row = transitions.row(site.cell.row, space_);
          const auto shares =
              draw_.shares(row, block.walks, transitions.least_drawn_chance(), binomial);
          for (std::size_t i = 0; i < row.to.size(); ++i)
            land(transitions.fate(row.to[i]), row.to[i], site.amount * shares[i]);
          land(Fate::fails, 0, site.amount * shares.back());
        }
        end_step();
      }
      found.estimates.push_back(estimate(transitions.counts_going()));
    }
  }

 private:
  void land(Fate fate, State state, Probability weight) {
    if (weight.is_zero()) return;
    if (fate == Fate::goes_on) return arrivals_.add({static_cast<int>(state), 0}, weight);
    if (fate == Fate::fails) return failed_.add(weight.to_double());
    succeeding_ += weight;
  }

  void end_step() {
    arrivals_.move_into(sites_);
    succeeded_ += std::exchange(succeeding_, 0.0);
  }

  [[nodiscard]] Probability estimate(bool counts_going) const {
    const Probability going =
        sites_.empty()
            ? 0.0
            : pairwise_sum(0, sites_.size(), [&](std::size_t i) { return sites_[i].amount; });
    // The two are equal but for rounding, and the first is exactly 1 in a certain case.
    const double rest = failed_.value() + (counts_going ? 0 : going.to_double());
    return rest < 0.5 ? 1 - rest : succeeded_ + (counts_going ? going : 0.0);
  }

  Arrivals<Probability> arrivals_;
  std::vector<Site<Probability>> sites_;
  Transitions::RowSpace space_;
  RowDraw draw_;
  Probability succeeded_;
  /// In this step.
  Probability succeeding_;
  KahanSum failed_;
};

/// No more states are occupied than `most`, or than there are walks of that length.
RunCost cost_by_states(const Problem& problem, double most) {
  const ChainSize size(problem.board, problem.moves);
  double occupied = problem.start.is_uniform() ? size.states : 1;
  for (std::int64_t step = 0; step < std::min<std::int64_t>(problem.steps, 30); ++step)
    occupied = std::min(size.states, occupied * std::max(2.0, size.longest_row));
  if (problem.board.chain() == nullptr && !problem.start.is_uniform()) {
    int reach = 0;
    for (const Move& move : problem.moves.list())
      reach = std::max({reach, std::abs(move.rows), std::abs(move.cols), std::abs(move.layers)});
    double box = 1;
    for (const int side : {problem.board.rows(), problem.board.cols(), problem.board.layers()})
      box *= std::min<double>(side, 1 + reach * static_cast<double>(problem.steps));
    occupied = std::min(occupied, box);
  }
  occupied = std::min(occupied, most);
  return {1e-6 + occupied * static_cast<double>(problem.steps + 1) *
                     (1 + size.transitions / size.states) * 2e-8,
          60 * occupied, shared_bytes(problem, false)};
}

RunCost state_counts_cost(const RunSize& size) { return cost_by_states(*size.problem, size.walks); }

}  // namespace

OnChains population_on_chains() {
  return {with_transitions(StateCounts<Binomial>()), state_counts_cost};
}

OnChains stratified_on_chains() {
  return {
      [](const Board& board, const Moves& moves, const Machine& machine) {
        return as_shares(with_transitions(StateCounts<RandomRounding>())(board, moves, machine));
      },
      state_counts_cost};
}

OnChains splitting_on_chains() {
  return {with_transitions(StateWeights()),
          [](const RunSize& size) { return cost_by_states(*size.problem, HUGE_VAL); }};
}

}  // namespace knightwalk::sim_detail
