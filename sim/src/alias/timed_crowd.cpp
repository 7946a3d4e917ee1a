#include "sim/src/alias/timed_crowd.hpp"

#include <algorithm>
#include <numeric>

#include "sim/src/ever/events.hpp"
#include "sim/src/random/exponential.hpp"

namespace knightwalk::sim_detail {
namespace {

AliasRows rows_without_loops(const ChainStepper& stepper, std::vector<double>& mean_stays) {
  std::vector<Fate> fates(stepper.states());
  for (State state = 0; state < fates.size(); ++state) fates[state] = stepper.fate(state);
  ChainStepper::RowSpace space;
  std::vector<State> to;
  std::vector<double> rates;
  const auto row_of = [&](State state) {
    const Chain::Row row = stepper.row(state, space);
    to.clear();
    rates.clear();
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (row.to[i] == state) continue;
      to.push_back(row.to[i]);
      rates.push_back(row.weights[i]);
    }
    const double total = std::accumulate(rates.begin(), rates.end(), 0.0);
    mean_stays[state] = 1 / total;
    return Chain::Row{to, rates, total, 0};
  };
  return {fates, row_of, false};
}

}  // namespace

TimedRows::TimedRows(const ChainStepper& stepper)
    : has_targets(stepper.has_targets()),
      mean_stays(stepper.states()),
      alias(rows_without_loops(stepper, mean_stays)) {
  std::vector<double> by_address(alias.slots.size());
  for (State state = 0; state < mean_stays.size(); ++state) {
    if (alias.walkers[state] >= alias.first_row)
      by_address[alias.walkers[state] / 2] = mean_stays[state];
  }
  mean_stays = std::move(by_address);
}

std::vector<std::uint64_t> TimedCrowd::count(const TimedRows& rows, const ListedStarts& starts,
                                             const Block& block) {
  const std::span<const double> times = block.steps->times();
  TimedWalkers walkers{.until = times.back(),
                       .deciding = rows.has_targets ? AliasRows::kSucceeded : AliasRows::kFailed};
  // By the first time that is not before the event. The last entry takes those after all.
  std::vector<std::uint64_t> counts(times.size() + 1);
  RandomWords random(block.key);
  // A walker's numbers begin 2^32 after those of the one before it.
  std::uint64_t seed = random.next();
  double rounds = 0;
  for (std::uint64_t begun = 0; begun < block.walks || walkers.going > 0;) {
    for (; walkers.going < TimedWalkers::kMost && begun < block.walks; ++begun, rounds = 0) {
      const AliasRows::Walker at = rows.alias.walkers[starts.any(random)];
      walkers.clock[walkers.going] = 0;
      walkers.random[walkers.going] = seed += SplitMix::kStride << 32U;
      walkers.at[walkers.going] = at;
      walkers.going += at >= rows.alias.first_row ? 1 : 0;
      counts[0] += at == walkers.deciding ? 1 : 0;
    }
    if (++rounds > 10 * kMostEvents) refuse_events();
    if (++since_poll_ % 1024 == 0)
      block.progress(static_cast<double>(begun - walkers.going) / static_cast<double>(block.walks));
    advance_(rows, walkers);
    for (const double time : std::span(walkers.decided_at).first(walkers.decided))
      ++counts[std::ranges::lower_bound(times, time) - times.begin()];
  }
  counts.pop_back();
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (std::uint64_t& count : counts) count = rows.has_targets ? count : block.walks - count;
  return counts;
}

Cost TimedCrowd::cost(const Workload& work) {
  const ModelSize size = work.batch->model.size();
  return {2e-6 + work.walk_steps() * (size.transitions < 1e5 ? 4e-9 : 8e-9), 0,
          14 * size.states + 44 * size.transitions};
}

}  // namespace knightwalk::sim_detail
