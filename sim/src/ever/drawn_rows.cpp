// Splitting and mesh for totals, for times and for ever. Each state's walkers draw its row, and the
// worth of its successors flows back along what they drew.
#include <algorithm>
#include <cmath>
#include <memory>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/base/threads.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "sim/src/bands.hpp"
#include "sim/src/ever/doubling.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/ever/network.hpp"
#include "sim/src/ever/regeneration.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk::sim_detail {
namespace {

bool is_listed(const Model& model) {
  return with_stepper(model, []<class S>() { return ListingStepper<S>; });
}

/// How many states a run from one start may list. The weight that goes beyond is undecided.
double most_listed(const Model& model, Horizon horizon) {
  if (horizon.is_time()) return kMostStatesInTime + 2;
  if (is_listed(model)) return horizon.is_ever() ? 0x1p21 : HUGE_VAL;
  return GeneratorStepper::is_serial(model) || !can_split_whole(model, horizon) ? 0x1p15 : 0x1p18;
}

/// For ever, the steps after which a discount leaves nothing that a run could show.
std::int64_t depth_for_ever(const Model& model, const Quantity& quantity) {
  if (quantity.discount() == 0 || model.has_rates()) return kMaxSteps;
  return 1 + static_cast<std::int64_t>(300 / portable_log1p(quantity.discount()));
}

/// Each walker takes any of a row's transitions with the same chance, and is weighted by the true
/// one. So the rarest transition is known as well as any other (balanced failure biasing).
class BalancedDraw {
 public:
  /// Step 0 is that of ever. No state's draws depend on which others are listed.
  std::span<const std::uint64_t> operator()(const Network& network, State state, const Block& block,
                                            std::int64_t step) {
    takers_.assign(network.row(state).size(), 0);
    Binomial binomial(block.key, static_cast<std::uint64_t>(step) << 32U | network.keys[state]);
    scatter(0, std::ssize(takers_), block.walks, binomial,
            [&](std::int64_t index, std::uint64_t count) { takers_[index] = count; });
    return takers_;
  }

 private:
  std::vector<std::uint64_t> takers_;
};

void earn(Worth& worth, double reward, Probability weight) {
  if (reward != 0) (reward > 0 ? worth.gain : worth.loss) += weight * std::abs(reward);
}

Worth mean_over(std::span<const State> states, const auto& worth_of) {
  if (states.size() == 1) return worth_of(states.front());
  const std::size_t half = states.size() / 2;
  const auto all = static_cast<double>(states.size());
  const Worth first = mean_over(states.first(half), worth_of);
  const Worth second = mean_over(states.subspan(half), worth_of);
  Worth sum;
  sum.add(first, static_cast<double>(half));
  sum.add(second, all - static_cast<double>(half));
  // A division keeps a certain case at exactly 1.
  return {sum.gain / all, sum.loss / all, sum.ended / all, sum.beyond / all, sum.going / all};
}

void put_worth(const Block& block, std::size_t start, std::size_t listed, const Worth& worth,
               Undecided undecided, BlockResult& found) {
  const auto put = [&](Layer layer, Probability value) {
    found.estimates[start * block.width() + block.slot(layer, listed)] = value;
  };
  put(Layer::above, undecided.above);
  put(Layer::below, undecided.below);
  if (!block.quantity.is_total()) return put(Layer::estimate, std::min<Probability>(worth.gain, 1));
  put(Layer::estimate, worth.gain.is_finite() ? worth.gain - worth.loss : worth.gain);
  put(Layer::size, worth.gain.is_finite() ? worth.gain + worth.loss : worth.gain);
}

/// The total of each state for ever more steps, with new draws in each. `beyond` counts the steps
/// that are spent on unexplored states.
class SteppedTotals {
 public:
  SteppedTotals(const Network& network, const Block& block)
      : network_(&network),
        block_(&block),
        reward_(&block.quantity.reward()),
        factor_(1 / (1 + block.quantity.discount())),
        now_(network.states()),
        before_(now_) {}

  void run(int threads, BlockResult& found) {
    const std::span<const std::int64_t> listed = block_->steps->list();
    const std::vector<State>& within = network_->within;
    std::int64_t step = 0;
    for (std::size_t index = 0; index < listed.size(); ++index) {
      while (step < listed[index]) {
        block_->progress(static_cast<double>(step) / static_cast<double>(listed.back()));
        ++step;
        now_.swap(before_);
        const State needed = within[std::min(listed.back() - step, std::ssize(within) - 1)];
        parallel_for(needed, 256, threads, [&](std::size_t first, std::size_t end) {
          BalancedDraw draw;
          for (State state = first; state < end; ++state) now_[state] = advanced(state, step, draw);
        });
      }
      for (std::size_t start = 0; start < block_->starts.size(); ++start) {
        const Worth mean =
            mean_over(network_->beginnings[start], [&](State state) { return now_[state]; });
        put_worth(*block_, start, index, mean,
                  {times(mean.beyond, -reward_->least()), times(mean.beyond, reward_->most())},
                  found);
      }
    }
  }

 private:
  [[nodiscard]] Worth advanced(State state, std::int64_t step, BalancedDraw& draw) const {
    const Network& network = *network_;
    if (network.fates[state] != Fate::goes_on) return {};
    if (network.is_unexplored(state)) return {.beyond = before_[state].beyond * factor_ + 1.0};
    Worth sum;
    earn(sum, network.reward_of(*reward_, state), 1);
    const auto take = [&](std::size_t transition, Probability share) {
      const Worth& later = before_[network.to[transition]];
      for (const auto part : {&Worth::gain, &Worth::loss, &Worth::beyond}) {
        if (!(later.*part).is_zero()) sum.*part += later.*part * factor_ * share;
      }
      earn(sum, network.reward_of(*reward_, state, transition), share);
    };
    const auto row = network.row(state);
    const auto is_like_the_first = [&](std::size_t i) {
      const Worth& one = before_[network.to[i]];
      const Worth& first = before_[network.to[row.front()]];
      return one.gain == first.gain && one.loss == first.loss && one.beyond == first.beyond &&
             network.reward_of(*reward_, state, i) == network.reward_of(*reward_, state, row[0]);
    };
    if (std::ranges::all_of(row, is_like_the_first)) {
      take(row.front(), 1);
      return sum;
    }
    const std::span<const std::uint64_t> takers = draw(network, state, *block_, step);
    const Probability each =
        Probability(static_cast<double>(takers.size()) / static_cast<double>(block_->walks)) /
        network.totals[state];
    for (const std::size_t i : row)
      take(i, each * network.weights[i] * static_cast<double>(takers[i - row.front()]));
    return sum;
  }

  const Network* network_;
  const Block* block_;
  const Reward* reward_;
  double factor_;
  std::vector<Worth> now_;
  std::vector<Worth> before_;
};

/// The worth of each state for ever, or by each time, from rows that are drawn once. The graph
/// alone settles those whose worth is certain.
class DrawnOnce {
 public:
  DrawnOnce(const Network& network, const Block& block, const Model& model, bool is_timed)
      : network_(&network), block_(&block), model_(&model), numbers_(network.states(), kNothing) {
    const Prospects prospects(network);
    if (block.quantity.is_total()) {
      settle_totals(prospects, is_timed);
    } else {
      is_timed ? settle_in_time(prospects) : settle_chances(prospects, model.has_targets());
    }
    std::vector<State> followed;
    for (State state = 0; state < network.states(); ++state) {
      if (network.is_unexplored(state)) numbers_[state] = kUnexplored;
      if (numbers_[state] != kOpen) continue;
      numbers_[state] = followed.size();
      followed.push_back(state);
    }
    BalancedDraw draw;
    states_.reserve(followed.size());
    for (const State state : followed) {
      if (states_.size() % 4096 == 0) block.progress(0);
      states_.push_back(departures(state, draw));
    }
  }

  void put_for_ever(BlockResult& found) && {
    const double noise = 1 / std::sqrt(static_cast<double>(block_->walks));
    worth_ = follow_to_the_end(std::move(states_), 1e-3 * noise, block_->progress);
    put(block_->steps->size() - 1, most_of_any_state(range_at(Horizon::ever())), found);
  }

  void put_times(BlockResult& found) && {
    const bool going_counts = !block_->quantity.is_total() && !model_->has_targets();
    const auto size_of = [&](const Worth& worth) {
      return worth.gain + worth.loss + worth.beyond + (going_counts ? worth.going : 0.0);
    };
    std::size_t listed = 0;
    for (std::vector<Worth>& all :
         follow_until(states_, block_->steps->times(), block_->progress, size_of)) {
      worth_ = std::move(all);
      for (Worth& worth : worth_) worth.gain += going_counts ? worth.going : 0.0;
      put(listed++, {}, found);
    }
  }

 private:
  /// In place of a state's number among those that are followed.
  static constexpr State kOpen = std::numeric_limits<State>::max();
  static constexpr State kNothing = kOpen - 1;
  static constexpr State kCounts = kOpen - 2;
  static constexpr State kEndless = kOpen - 3;
  static constexpr State kUnexplored = kOpen - 4;

  [[nodiscard]] Undecided range_at(Horizon horizon) const {
    const Case problem{*model_, {}, {horizon, block_->quantity}};
    return {-problem.least(), problem.most()};
  }

  /// `later` bounds what a unit of weight that is still going may yet lose and gain.
  void put(std::size_t listed, Undecided later, BlockResult& found) const {
    const Undecided any = range_at(block_->steps->horizon(listed));
    for (std::size_t start = 0; start < block_->starts.size(); ++start) {
      const std::vector<State>& states = network_->beginnings[start];
      const bool is_endless =
          std::ranges::any_of(states, [&](State state) { return numbers_[state] == kEndless; });
      const Worth mean = is_endless ? Worth{.gain = HUGE_VAL}
                                    : mean_over(states, [&](State state) { return of(state); });
      put_worth(*block_, start, listed, mean,
                {plus(times(mean.going, later.below), times(mean.beyond, any.below)),
                 plus(times(mean.going, later.above), times(mean.beyond, any.above))},
                found);
    }
  }

  [[nodiscard]] Worth of(State state) const {
    const State number = numbers_[state];
    if (number < kUnexplored) return worth_[number];
    return {.gain = number == kCounts ? 1 : 0, .ended = 1, .beyond = number == kUnexplored ? 1 : 0};
  }

  void settle_in_time(const Prospects& prospects) {
    const bool has_targets = model_->has_targets();
    const Prospects::Flags can_change = prospects.reaching([&](State state) {
      return network_->fates[state] == (has_targets ? Fate::succeeds : Fate::fails);
    });
    for (State state = 0; state < numbers_.size(); ++state) {
      const Fate fate = network_->fates[state];
      if (fate == (has_targets ? Fate::succeeds : Fate::goes_on)) numbers_[state] = kCounts;
      if (fate == Fate::goes_on && can_change[state]) numbers_[state] = kOpen;
    }
  }

  void settle_chances(const Prospects& prospects, bool has_targets) {
    const Prospects::Flags trapped = prospects.trapped();
    const Prospects::Flags can_count = prospects.reaching([&](State state) -> bool {
      return has_targets ? network_->fates[state] == Fate::succeeds : trapped[state];
    });
    const Prospects::Flags can_fail =
        prospects.reaching([&](State state) { return !can_count[state]; });
    for (State state = 0; state < numbers_.size(); ++state) {
      if (can_count[state]) numbers_[state] = can_fail[state] ? kOpen : kCounts;
    }
  }

  void settle_totals(const Prospects& prospects, bool is_timed) {
    const Reward& reward = block_->quantity.reward();
    const Prospects::Flags can_earn = prospects.reaching([&](State state) {
      return std::ranges::any_of(network_->row(state), [&](std::size_t i) {
        return network_->reward_of(reward, state) != 0 ||
               network_->reward_of(reward, state, i) != 0;
      });
    });
    const Prospects::Flags may_last = prospects.may_last();
    for (State state = 0; state < numbers_.size(); ++state) {
      if (can_earn[state]) numbers_[state] = kOpen;
      if (may_last[state] && !is_timed && block_->quantity.discount() == 0)
        numbers_[state] = kEndless;
    }
  }

  /// A discount ends that share of the weight in each step, or at that rate.
  [[nodiscard]] Departures departures(State state, BalancedDraw& draw) const {
    const Network& network = *network_;
    const Quantity& quantity = block_->quantity;
    const bool has_rates = model_->has_rates();
    const double factor = has_rates ? 1 : 1 / (1 + quantity.discount());
    const std::span<const std::uint64_t> takers = draw(network, state, *block_, 0);
    Departures found;
    const auto spend = [&](Probability length) {
      if (!quantity.is_total()) return;
      earn(found.own, network.reward_of(quantity.reward(), state), length);
      found.own.ended += length * (quantity.discount() * factor);
    };
    const auto row = network.row(state);
    const auto choices = static_cast<double>(takers.size());
    // Chances may have any scale, but rates must keep theirs.
    const double each = has_rates ? choices / (static_cast<double>(block_->walks) + choices) : 1;
    if (has_rates) spend(1);
    for (const std::size_t i : row) {
      // With one walker more, no transition is missed that might be the only way out.
      const Probability weight = Probability(network.weights[i]) *
                                 ((1 + static_cast<double>(takers[i - row.front()])) * each);
      if (!has_rates) spend(weight);
      if (quantity.is_total())
        earn(found.own, network.reward_of(quantity.reward(), state, i), weight);
      const State next = network.to[i];
      if (numbers_[next] >= kUnexplored) {
        found.own.add(of(next), weight * factor);
      } else if (next != state) {
        add_share(found.shares, {numbers_[next], weight * factor});
      }
    }
    return found;
  }

  static void add_share(std::vector<Departures::Share>& shares, Departures::Share share) {
    const auto place = std::ranges::lower_bound(shares, share.to, {}, &Departures::Share::to);
    if (place != shares.end() && place->to == share.to) {
      place->weight += share.weight;
    } else {
      shares.insert(place, share);
    }
  }

  /// Bounds on what a unit of weight may yet lose and gain. The greatest worth V is at most the
  /// greatest that was found, plus V times the most weight that is still going.
  [[nodiscard]] Undecided most_of_any_state(Undecided any) const {
    Worth most;
    for (const Worth& state : worth_) {
      for (const auto part : {&Worth::gain, &Worth::loss, &Worth::going, &Worth::beyond})
        most.*part = std::max(most.*part, state.*part);
    }
    if (most.going > 0.999) return any;
    const auto bound = [&](Probability found, Probability of_any) {
      const Probability beyond = times(most.beyond, of_any);
      return beyond.is_finite() ? std::min(of_any, (found + beyond) / (1.0 - most.going)) : of_any;
    };
    return {bound(most.loss, any.below), bound(most.gain, any.above)};
  }

  const Network* network_;
  const Block* block_;
  const Model* model_;
  std::vector<State> numbers_;
  std::vector<Departures> states_;
  std::vector<Worth> worth_;
};

/// Keeps the last network, for the next run from the same starts.
class NetworkCache {
 public:
  const Network& get(const Model& model, std::span<const Start> starts, Network::Limits limits) {
    if (!network_ || limits != limits_ || !std::ranges::equal(starts, starts_)) {
      network_.reset();
      network_ = std::make_shared<const Network>(model, starts, limits);
      starts_.assign(starts.begin(), starts.end());
      limits_ = limits;
    }
    return *network_;
  }

 private:
  std::shared_ptr<const Network> network_;
  std::vector<Start> starts_;
  Network::Limits limits_;
};

struct DrawnRows {
  Model model;
  int threads = 1;
  bool answers_all_starts = false;
  NetworkCache finite{};
  NetworkCache for_ever{};

  void operator()(const Block& block, BlockResult& found) {
    found.estimates.resize(block.starts.size() * block.width());
    const std::span<const std::int64_t> listed = block.steps->list();
    if (block.quantity.is_total() && !listed.empty()) {
      const Network::Limits limits{listed.back(), most_listed(model, listed.back())};
      SteppedTotals(finite.get(model, block.starts, limits), block).run(threads, found);
    }
    Network::Limits limits{.is_whole = true};
    if (block.steps->has_times()) {
      if (!answers_all_starts) limits = {.states = most_listed(model, block.steps->horizon(0))};
      DrawnOnce(finite.get(model, block.starts, limits), block, model, true).put_times(found);
    }
    if (!block.steps->has_ever()) return;
    if (!answers_all_starts)
      limits = {depth_for_ever(model, block.quantity), most_listed(model, Horizon::ever())};
    DrawnOnce(for_ever.get(model, block.starts, limits), block, model, false).put_for_ever(found);
  }
};

double mean_row(const Model& model) {
  const ModelSize size = model.size();
  return std::isfinite(size.states) ? 1 + size.transitions / size.states : size.longest_row;
}

/// How many states a run lists for that many steps.
double states_within(const Workload& work, std::int64_t steps, double most) {
  const Model& model = work.batch->model;
  double states = 0;
  most = std::min(most, model.size().states);
  for (auto start = work.batch->starts.begin(); start != work.batch->starts.end() && states < most;
       ++start) {
    states +=
        with_stepper(model, [&]<class S>() { return S::states_within(model, *start, steps); });
  }
  return std::min(states, most);
}

/// How many transitions follow_to_the_end() is likely to follow.
double work_for_ever(const Batch& batch, double states, double transitions) {
  double sweeps = batch.model.geometry() != nullptr
                      ? std::min(10 * longest_mean_length(batch.model), 3 * states)
                      : 300;
  if (batch.quantity.discount() > 0 && !batch.model.has_rates())
    sweeps = std::min(sweeps, 30 / batch.quantity.discount());
  const double work = std::min((30 + sweeps) * transitions, 2 * states * states * states);
  const double most = most_followed(transitions);
  return work > 2 * most ? 2 * kTrialShare * most : work + std::min(work, kTrialShare * most);
}

Cost cost_of_drawn_rows(const Workload& work, bool answers_all_starts) {
  const Batch& batch = *work.batch;
  const double row = mean_row(batch.model);
  // A thread lists a generator's states only once for all its runs.
  const double listing =
      is_listed(batch.model) ? 4e-8 * row : GeneratorStepper::row_cost(work).seconds / 4;
  const double drawing = 5e-8 * (1 + row);
  Cost cost{2e-6 + 1e-7 * static_cast<double>(batch.starts.size() * batch.steps.size())};
  if (batch.quantity.is_total() && !batch.steps.list().empty()) {
    const std::int64_t steps = batch.steps.list().back();
    const double most = most_listed(batch.model, steps);
    const double states = states_within(work, steps, most);
    cost.seconds += states * listing +
                    states_within(work, steps / 2, most) * static_cast<double>(steps) * drawing;
    cost.bytes += states * (240 + 24 * row);
  }
  if (const std::span<const double> times = batch.steps.times(); !times.empty()) {
    const ModelSize size = batch.model.size();
    const double states = answers_all_starts
                              ? size.states
                              : std::min(size.states, most_listed(batch.model, Horizon::at(0)));
    const auto listed = static_cast<double>(times.size());
    cost.seconds += states * (listing + drawing) +
                    states * (states + 8) *
                        (4e-10 * (states + 8) * doublings(times, size.fastest) + 4e-8 * listed);
    cost.bytes += states * (32 * states + 180 * listed);
  }
  if (batch.steps.has_ever()) {
    const double states =
        answers_all_starts
            ? batch.model.size().states
            : states_within(
                  work, std::min(depth_for_ever(batch.model, batch.quantity), kMaxStepsOneByOne),
                  most_listed(batch.model, Horizon::ever()));
    cost.seconds +=
        states * (listing + 3 * drawing + 2e-6) + 2e-9 * work_for_ever(batch, states, states * row);
    cost.bytes += states * (500 + 100 * row);
  }
  return cost;
}

/// At least as many as a run draws, if it draws each row once.
double drawn_transitions(const Case& problem) {
  const ModelSize size = problem.model.size();
  const double nearest = most_listed(problem.model, problem.horizon()) * size.longest_row;
  return std::isfinite(size.states) ? size.transitions + size.states : nearest;
}

}  // namespace

Sampler::Parts drawn_rows(bool answers_all_starts) {
  return {[=](const Model& model, const Machine& machine) {
            return DrawnRows{model, machine.thread_count(), answers_all_starts};
          },
          [=](const Workload& work) { return cost_of_drawn_rows(work, answers_all_starts); }};
}

// A count among k transitions has a relative variance below k over the population. For ever, a
// worth is a ratio of two sums of products, each with one factor from every row (the Markov chain
// tree theorem). So a row adds at most twice that variance, however often walks return to it. By a
// time, the rates of a row move a worth by at most twice their share one way and once the other,
// which gives five times; splitting.cpp allows for a rare survival, which they move by more.
double drawn_rows_difficulty(const Case& problem) {
  if (!problem.horizon().is_steps())
    return (problem.model.has_rates() ? 5 : 2) * drawn_transitions(problem);
  return static_cast<double>(problem.steps()) * problem.model.size().longest_row;
}

double drawn_rows_roundings(const Case& problem) {
  if (problem.horizon().is_time()) {
    const ModelSize size = problem.model.size();
    const double states =
        4 + std::min(size.states, 4 * most_listed(problem.model, problem.horizon()));
    // Each doubling rounds each row for every state, and each row moves the result.
    return 3 * states * states *
           (64 + doublings(std::array{problem.horizon().length()}, size.fastest));
  }
  const double of_rows =
      problem.horizon().is_ever()
          ? 16 * drawn_transitions(problem)
          : static_cast<double>(problem.steps()) * (2 * problem.model.size().longest_row + 12);
  return of_rows + 128 + static_cast<double>(layouts_of(problem.model));
}

}  // namespace knightwalk::sim_detail
