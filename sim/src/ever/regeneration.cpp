#include "sim/src/ever/regeneration.hpp"

#include <functional>
#include <queue>
#include <span>
#include <utility>

namespace knightwalk::sim_detail {
namespace {

/// Makes the weight that leaves 1, which sums the geometric series of the weight that stays.
void scale_to_one(Departures& state) {
  Probability leaving = state.own.ended;
  for (const Departures::Share& share : state.shares) leaving += share.weight;
  for (Departures::Share& share : state.shares) share.weight /= leaving;
  state.own.add(std::exchange(state.own, {}), 1.0 / leaving);
}

/// Moves all weight a step at a time, and cuts it at its returns to one hub. This serves any number
/// of states, if walks soon end or return there.
class Sweeps {
 public:
  /// It stands for whatever weight underflows in doubles.
  static constexpr double kLeastGoing = 1e-290;

  explicit Sweeps(std::span<const Departures> states) : now_(states.size(), {.going = 1}) {
    for (const Departures& state : states) {
      for (const Departures::Share& share : state.shares) {
        to_.push_back(share.to);
        shares_.push_back(share.weight.to_double());
      }
      first_.push_back(to_.size());
      const Worth& own = state.own;
      own_.push_back({own.gain.to_double(), own.loss.to_double(), own.ended.to_double(),
                      own.beyond.to_double()});
    }
    hub_ = most_visited();  // NOLINT(*-prefer-member-initializer): it reads the rows
    now_[hub_] = {.home = 1};
  }

  /// The work of one sweep.
  [[nodiscard]] double size() const { return static_cast<double>(to_.size() + now_.size()); }

  void advance_to(double work, const Progress& progress) {
    for (double polled = done_; done_ < work; done_ += size()) {
      if (done_ > polled + 1e6) {
        polled = done_;
        progress(0);
      }
      for (State state = now_.size(); state-- > 0;) {
        if (state != hub_) now_[state] = after_step(state);
      }
    }
  }

  [[nodiscard]] std::vector<Worth> worth() const {
    WorthIn<double> cycle = after_step(hub_);
    cycle.going += kLeastGoing;
    cycle.home = 0;
    Worth of_hub;
    of_hub.add(cycle, Probability(1) / (cycle.ended + cycle.going));
    std::vector<Worth> all(now_.size());
    for (State state = 0; state < all.size(); ++state) {
      const WorthIn<double>& own = now_[state];
      all[state] = {own.gain, own.loss, own.ended, own.beyond, own.going + kLeastGoing};
      all[state].add(of_hub, own.home);
      if (!std::isfinite(own.gain + own.loss + cycle.gain + cycle.loss)) all[state] = {.going = 1};
    }
    return all;
  }

 private:
  [[nodiscard]] WorthIn<double> after_step(State state) const {
    WorthIn<double> sum = own_[state];
    for (std::size_t i = first_[state]; i < first_[state + 1]; ++i)
      sum.add(now_[to_[i]], shares_[i]);
    return sum;
  }

  /// Where weight gathers that begins on all states alike. Half stays put, in case of a period.
  [[nodiscard]] State most_visited() const {
    constexpr int kSteps = 32;
    std::vector<double> weights(now_.size(), 1);
    for (int step = 0; step < kSteps; ++step) {
      const std::vector<double> before = weights;
      for (State state = 0; state < before.size(); ++state) {
        for (std::size_t i = first_[state]; i < first_[state + 1]; ++i)
          weights[to_[i]] += before[state] * shares_[i];
      }
    }
    return std::ranges::max_element(weights) - weights.begin();
  }

  std::vector<std::size_t> first_{0};
  std::vector<State> to_;
  std::vector<double> shares_;
  std::vector<WorthIn<double>> own_;
  std::vector<WorthIn<double>> now_;
  State hub_ = 0;
  double done_ = 0;
};

/// Makes each state a hub in turn, and hands its shares on to the states that lead to it. This
/// serves any length of walk and any number of wells, if the states are few or thinly joined.
class Bypasses {
 public:
  explicit Bypasses(std::vector<Departures> states)
      : states_(std::move(states)),
        sources_(states_.size()),
        entries_(states_.size()),
        is_bypassed_(states_.size()) {
    for (State state = 0; state < states_.size(); ++state) {
      for (const Departures::Share& share : states_[state].shares) note_entry(state, share.to);
    }
    for (State state = 0; state < states_.size(); ++state) enqueue(state);
  }

  /// Returns whether all states are bypassed.
  bool advance_to(double work) {
    while (!queue_.empty() && done_ < work) {
      const auto [cost, state] = queue_.top();
      queue_.pop();
      if (!is_bypassed_[state] && cost == cost_of(state)) bypass(state);
    }
    return order_.size() == states_.size();
  }

  [[nodiscard]] std::vector<Worth> worth() const {
    std::vector<Worth> all(states_.size());
    for (std::size_t i = order_.size(); i-- > 0;) {
      const Departures& state = states_[order_[i]];
      Worth& sum = all[order_[i]] = state.own;
      for (const Departures::Share& share : state.shares) sum.add(all[share.to], share.weight);
    }
    return all;
  }

 private:
  using Queued = std::pair<std::size_t, State>;

  /// Markowitz's count, which keeps the new shares few.
  [[nodiscard]] std::size_t cost_of(State state) const {
    return entries_[state] * states_[state].shares.size();
  }
  void enqueue(State state) { queue_.emplace(cost_of(state), state); }
  void note_entry(State from, State to) {
    sources_[to].push_back(from);
    ++entries_[to];
  }

  void bypass(State hub) {
    scale_to_one(states_[hub]);
    is_bypassed_[hub] = true;
    order_.push_back(hub);
    for (const State source : std::exchange(sources_[hub], {})) {
      if (is_bypassed_[source]) continue;
      hand_on(hub, source);
      enqueue(source);
    }
    for (const Departures::Share& share : states_[hub].shares) {
      --entries_[share.to];
      enqueue(share.to);
    }
  }

  void hand_on(State hub, State source) {
    std::vector<Departures::Share>& old = states_[source].shares;
    const auto entry = std::ranges::lower_bound(old, hub, {}, &Departures::Share::to);
    const Probability weight = entry->weight;
    old.erase(entry);
    states_[source].own.add(states_[hub].own, weight);
    merged_.clear();
    auto kept = old.begin();
    for (const Departures::Share& share : states_[hub].shares) {
      if (share.to == source) continue;
      while (kept != old.end() && kept->to < share.to) merged_.push_back(*kept++);
      merged_.push_back({share.to, weight * share.weight});
      if (kept != old.end() && kept->to == share.to) {
        merged_.back().weight += kept++->weight;
      } else {
        note_entry(source, share.to);
      }
    }
    merged_.insert(merged_.end(), kept, old.end());
    old = merged_;
    done_ += 32 + static_cast<double>(old.size());
  }

  std::vector<Departures> states_;
  /// The states that lead to each, or did so before they were bypassed; and how many still do.
  std::vector<std::vector<State>> sources_;
  std::vector<std::size_t> entries_;
  std::vector<bool> is_bypassed_;
  std::vector<State> order_;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue_;
  std::vector<Departures::Share> merged_;
  double done_ = 0;
};

bool is_settled(std::span<const Worth> all, double tolerance) {
  Probability most;
  for (const Worth& state : all) most = std::max(most, state.gain + state.loss);
  if (most.is_zero()) most = 1;
  return std::ranges::all_of(all, [&](const Worth& state) {
    return state.going <= ((state.gain + state.loss) / most + state.beyond) * tolerance;
  });
}

}  // namespace

// Which way is the quicker shows only as they go, so they take turns of about equal time.
std::vector<Worth> follow_to_the_end(std::vector<Departures> states, double tolerance,
                                     const Progress& progress) {
  constexpr double kCostOfABypass = 4;
  if (states.empty()) return {};
  for (Departures& state : states) scale_to_one(state);
  Sweeps sweeps(states);
  Bypasses bypasses(std::move(states));
  const double most = most_followed(sweeps.size());
  for (double work = 16 * sweeps.size();;) {
    sweeps.advance_to(work, progress);
    std::vector<Worth> all = sweeps.worth();
    if (is_settled(all, tolerance)) return all;
    if (bypasses.advance_to(std::min(work, most * kTrialShare) / kCostOfABypass))
      return bypasses.worth();
    const Probability going = std::ranges::max_element(all, std::less(), &Worth::going)->going;
    const bool is_stuck = going > 0.5 || going < 1e10 * Sweeps::kLeastGoing;
    if (work >= most || (work >= most * kTrialShare && is_stuck)) return all;
    work = std::min(most, 1.3 * work);
  }
}

}  // namespace knightwalk::sim_detail
