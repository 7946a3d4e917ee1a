#include "sim/src/alias/timed_crowd.hpp"

#include <algorithm>
#include <numeric>

#include "sim/src/ever/events.hpp"
#include "sim/src/random/exponential.hpp"

namespace knightwalk::sim_detail {
namespace {

/// So many leave room in the first cache for the tables.
constexpr std::uint64_t kTimedWalkers = 512;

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

void TimedCrowd::advance(const TimedRows& rows, double until, AliasRows::Walker deciding) {
  const Exponential& exponential = Exponential::shared();
  const AliasRows::View alias = rows.alias.view();
  const AliasRows::Walker first_row = rows.alias.first_row;
  const double* const mean_stays = rows.mean_stays.data();
  Walker* kept = walkers_.data();
  double* decided = &decided_at_[decided_];
  for (const Walker& walker : std::span(walkers_).first(going_)) {
    SplitMix random{walker.random};
    const double clock = walker.clock + exponential(random) * mean_stays[walker.at / 2];
    const AliasRows::Walker next =
        alias.next(walker.at, static_cast<std::uint32_t>(random.next()), random);
    // The next event's tables arrive while the other walkers take their turns.
    __builtin_prefetch(mean_stays + next / 2);
    __builtin_prefetch(alias.slots + next / 2);
    *kept = {clock, random.state, next};
    kept += static_cast<int>(clock <= until) & static_cast<int>(next >= first_row);
    *decided = clock;
    decided += next == deciding ? 1 : 0;
  }
  going_ = kept - walkers_.data();
  decided_ = decided - decided_at_.data();
}

std::vector<std::uint64_t> TimedCrowd::count(const TimedRows& rows, const ListedStarts& starts,
                                             const Block& block) {
  const std::span<const double> times = block.steps->times();
  const AliasRows::Walker deciding = rows.has_targets ? AliasRows::kSucceeded : AliasRows::kFailed;
  // By the first time that is not before the event. The last entry takes those after all.
  std::vector<std::uint64_t> counts(times.size() + 1);
  RandomWords random(block.key);
  // A walker's numbers begin 2^32 after those of the one before it.
  std::uint64_t seed = random.next();
  walkers_.resize(kTimedWalkers);
  decided_at_.resize(kTimedWalkers + 1);
  going_ = 0;
  double rounds = 0;
  for (std::uint64_t begun = 0; begun < block.walks || going_ > 0;) {
    for (; going_ < kTimedWalkers && begun < block.walks; ++begun, rounds = 0) {
      const AliasRows::Walker at = rows.alias.walkers[starts.any(random)];
      walkers_[going_] = {0, seed += SplitMix::kStride << 32U, at};
      going_ += at >= rows.alias.first_row ? 1 : 0;
      counts[0] += at == deciding ? 1 : 0;
    }
    if (++rounds > 10 * kMostEvents) refuse_events();
    if (++since_poll_ % 1024 == 0)
      block.progress(static_cast<double>(begun - going_) / static_cast<double>(block.walks));
    decided_ = 0;
    advance(rows, times.back(), deciding);
    for (const double time : std::span(decided_at_).first(decided_))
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
