// Splitting and mesh for totals and for ever. Each state's walkers draw its row, and the worth of
// its successors flows back along what they drew.
#include <algorithm>
#include <cmath>
#include <memory>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/base/threads.hpp"
#include "sim/src/bands.hpp"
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
  if (is_listed(model)) return horizon.is_ever() ? 0x1p21 : HUGE_VAL;
  return GeneratorStepper::is_serial(model) ? 0x1p15 : 0x1p18;
}

/// For ever, the steps after which a discount leaves nothing that a run could show.
std::int64_t depth_for_ever(const Quantity& quantity) {
  if (quantity.discount() == 0) return kMaxSteps;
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
                  {mean.beyond * -reward_->least(), mean.beyond * reward_->most()}, found);
      }
    }
  }

 private:
  [[nodiscard]] Worth advanced(State state, std::int64_t step, BalancedDraw& draw) const {
    const Network& network = *network_;
    if (network.fates[state] != Fate::goes_on) return {};
    if (network.is_unexplored(state)) return {.beyond = before_[state].beyond * factor_ + 1.0};
    Worth sum;
    earn(sum, reward_->of_place(network.places[state]), 1);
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

/// The worth of each state for ever. The graph alone settles those whose worth is certain.
class WorthForEver {
 public:
  WorthForEver(const Network& network, const Block& block, bool has_targets)
      : network_(&network), block_(&block), numbers_(network.states(), kNothing) {
    const Prospects prospects(network);
    block.quantity.is_total() ? settle_totals(prospects) : settle_chances(prospects, has_targets);
    std::vector<State> followed;
    for (State state = 0; state < network.states(); ++state) {
      if (network.is_unexplored(state)) numbers_[state] = kUnexplored;
      if (numbers_[state] != kOpen) continue;
      numbers_[state] = followed.size();
      followed.push_back(state);
    }
    BalancedDraw draw;
    std::vector<Departures> states;
    states.reserve(followed.size());
    for (const State state : followed) {
      if (states.size() % 4096 == 0) block.progress(0);
      states.push_back(departures(state, draw));
    }
    const double noise = 1 / std::sqrt(static_cast<double>(block.walks));
    worth_ = follow_to_the_end(std::move(states), 1e-3 * noise, block.progress);
  }

  void put(BlockResult& found) const {
    const Quantity& quantity = block_->quantity;
    const Undecided any{-quantity.least(Horizon::ever()), quantity.most(Horizon::ever())};
    const Undecided later = most_of_any_state(any);
    for (std::size_t start = 0; start < block_->starts.size(); ++start) {
      const std::vector<State>& states = network_->beginnings[start];
      const bool is_endless =
          std::ranges::any_of(states, [&](State state) { return numbers_[state] == kEndless; });
      const Worth mean = is_endless ? Worth{.gain = HUGE_VAL}
                                    : mean_over(states, [&](State state) { return of(state); });
      put_worth(*block_, start, block_->steps->size() - 1, mean,
                {plus(times(mean.going, later.below), times(mean.beyond, any.below)),
                 plus(times(mean.going, later.above), times(mean.beyond, any.above))},
                found);
    }
  }

 private:
  /// In place of a state's number among those that are followed.
  static constexpr State kOpen = std::numeric_limits<State>::max();
  static constexpr State kNothing = kOpen - 1;
  static constexpr State kCounts = kOpen - 2;
  static constexpr State kEndless = kOpen - 3;
  static constexpr State kUnexplored = kOpen - 4;

  [[nodiscard]] Worth of(State state) const {
    const State number = numbers_[state];
    if (number < kUnexplored) return worth_[number];
    return {.gain = number == kCounts ? 1 : 0, .ended = 1, .beyond = number == kUnexplored ? 1 : 0};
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

  void settle_totals(const Prospects& prospects) {
    const Reward& reward = block_->quantity.reward();
    const Prospects::Flags can_earn = prospects.reaching([&](State state) {
      return std::ranges::any_of(network_->row(state), [&](std::size_t i) {
        return reward.of_place(network_->places[state]) != 0 ||
               network_->reward_of(reward, state, i) != 0;
      });
    });
    const Prospects::Flags may_last = prospects.may_last();
    for (State state = 0; state < numbers_.size(); ++state) {
      if (can_earn[state]) numbers_[state] = kOpen;
      if (may_last[state] && block_->quantity.discount() == 0) numbers_[state] = kEndless;
    }
  }

  /// A discount ends that share of the weight in each step.
  [[nodiscard]] Departures departures(State state, BalancedDraw& draw) const {
    const Network& network = *network_;
    const Quantity& quantity = block_->quantity;
    const double factor = 1 / (1 + quantity.discount());
    const std::span<const std::uint64_t> takers = draw(network, state, *block_, 0);
    Departures found;
    const auto row = network.row(state);
    for (const std::size_t i : row) {
      // With one walker more, no transition is missed that might be the only way out.
      const Probability weight =
          Probability(network.weights[i]) * (1 + static_cast<double>(takers[i - row.front()]));
      if (quantity.is_total()) {
        earn(found.own, quantity.reward().of_place(network.places[state]), weight);
        earn(found.own, network.reward_of(quantity.reward(), state, i), weight);
        found.own.ended += weight * (quantity.discount() * factor);
      }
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
  std::vector<State> numbers_;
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
  NetworkCache by_steps{};
  NetworkCache for_ever{};

  void operator()(const Block& block, BlockResult& found) {
    found.estimates.resize(block.starts.size() * block.width());
    const std::span<const std::int64_t> listed = block.steps->list();
    if (block.quantity.is_total() && !listed.empty()) {
      const Network::Limits limits{listed.back(), most_listed(model, listed.back())};
      SteppedTotals(by_steps.get(model, block.starts, limits), block).run(threads, found);
    }
    if (!block.steps->has_ever()) return;
    Network::Limits limits{.is_whole = true};
    if (!answers_all_starts)
      limits = {depth_for_ever(block.quantity), most_listed(model, Horizon::ever())};
    WorthForEver(for_ever.get(model, block.starts, limits), block, model.has_targets()).put(found);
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
  if (batch.quantity.discount() > 0) sweeps = std::min(sweeps, 30 / batch.quantity.discount());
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
  if (batch.steps.has_ever()) {
    const double states =
        answers_all_starts
            ? batch.model.size().states
            : states_within(work, std::min(depth_for_ever(batch.quantity), kMaxStepsOneByOne),
                            most_listed(batch.model, Horizon::ever()));
    cost.seconds +=
        states * (listing + 3 * drawing + 2e-6) + 2e-9 * work_for_ever(batch, states, states * row);
    cost.bytes += states * (500 + 100 * row);
  }
  return cost;
}

/// At least as many as a run for ever draws.
double transitions_for_ever(const Model& model) {
  const ModelSize size = model.size();
  return std::isfinite(size.states) ? size.transitions + size.states
                                    : most_listed(model, Horizon::ever()) * size.longest_row;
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
// tree theorem). So a row adds at most twice that variance, however often walks return to it.
double drawn_rows_difficulty(const Case& problem) {
  if (problem.horizon().is_ever()) return 2 * transitions_for_ever(problem.model);
  return static_cast<double>(problem.steps()) * problem.model.size().longest_row;
}

double drawn_rows_roundings(const Case& problem) {
  const double of_rows =
      problem.horizon().is_ever()
          ? 16 * transitions_for_ever(problem.model)
          : static_cast<double>(problem.steps()) * (2 * problem.model.size().longest_row + 12);
  return of_rows + 128 + static_cast<double>(layouts_of(problem.model));
}

}  // namespace knightwalk::sim_detail
