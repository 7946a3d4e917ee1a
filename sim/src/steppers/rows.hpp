/// The roles of a stepper that can give a state's row of successors.
///
/// Such a stepper has `row(position, space)`, which gives the members of Chain::Row and may use a
/// thread's `RowSpace` to hold them; `least_drawn_chance()`, as in ModelSize; and `row_cost(work)`.
/// For totals, times and ever it also needs `model()`, `arrival(position)` and `self_loop(position,
/// row)`, as ChainStepper has them.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "knightwalk/base/threads.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/random/binomial.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// Of sharing out a count, for each state and each of its successors.
inline constexpr double kSecondsPerSplit = 2e-8;

struct RowCost {
  /// Of a typical state.
  double successors = 0;
  /// Of working out a row, where that takes longer than reading it.
  double seconds = 0;
  /// What a position takes beyond its own size.
  double position_bytes = 0;
  double shared_bytes = 0;
};

/// The index of the successor that owns that point among the row's weights, or the row's size for
/// its leak. The one with the index `skipped` owns nothing.
[[nodiscard]] std::size_t successor_at(const auto& row, double point,
                                       std::size_t skipped = SIZE_MAX) {
  std::size_t last = row.to.size();
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    if (i == skipped) continue;
    point -= row.weights[last = i];
    if (point < 0) return i;
  }
  return row.leak > 0 ? row.to.size() : last;
}

template <class S>
class RowWalk {
 public:
  explicit RowWalk(const S& stepper) : stepper_(&stepper) {}

  /// `below(n)` draws from 0 to n - 1.
  Fate begin(const Start& start, auto& below) {
    const auto starts = stepper_->starts(start);
    at_ = starts[start.is_uniform() ? below(static_cast<std::int64_t>(starts.size())) : 0];
    return stepper_->fate(at_);
  }

  Fate step(auto& below) {
    const auto row = stepper_->row(at_, space_);
    const std::size_t next =
        successor_at(row, static_cast<double>(below(std::int64_t{1} << 53)) * 0x1p-53 * row.total);
    if (next == row.to.size()) return Fate::fails;
    at_ = row.to[next];
    return stepper_->fate(at_);
  }

  static Cost cost(const Workload& work) {
    const RowCost row = S::row_cost(work);
    return {work.walk_steps() * (2e-8 + row.seconds), 0, row.shared_bytes};
  }

 private:
  const S* stepper_;
  S::Position at_{};
  S::RowSpace space_{};
};

/// Shares the walkers of one state among its successors. The last entry of a result is the leak,
/// and a result lasts until the next call.
class RowDraw {
 public:
  /// A multinomial draw. The Splitter has Binomial's with_chance().
  template <class Splitter>
  std::span<const std::uint64_t> counts(const auto& row, std::uint64_t walkers,
                                        Splitter& splitter) {
    load(row);
    return spread(walkers, splitter);
  }

  /// Unbiased estimates of the chances, from that many walkers, which add up to 1. A transition
  /// that is rarer than `least_drawn` is drawn as often as that, and weighed down to match.
  std::span<const double> shares(const auto& row, std::uint64_t walkers, double least_drawn,
                                 Binomial& binomial) {
    load(row);
    const double per_walker = 1 / static_cast<double>(walkers);
    // Some successor must stay usual, even in a row that is longer than a model's size() said.
    least_drawn = std::min(least_drawn, 1e-3 / static_cast<double>(row.to.size()));
    shares_.assign(weights_.size(), 0);
    double usual = 1;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] == 0 || weights_[i] >= least_drawn * row.total) continue;
      const auto takers = static_cast<double>(binomial.with_chance(walkers, least_drawn));
      usual -= shares_[i] =
          takers * per_walker / least_drawn * (std::exchange(weights_[i], 0) / row.total);
    }
    spread(walkers, binomial);
    for (std::size_t i = 0; i < weights_.size(); ++i)
      shares_[i] += std::max(usual, 0.0) * static_cast<double>(counts_[i]) * per_walker;
    return shares_;
  }

 private:
  void load(const auto& row) {
    weights_.assign(row.weights.begin(), row.weights.end());
    weights_.push_back(row.leak);
  }

  template <class Splitter>
  std::span<const std::uint64_t> spread(std::uint64_t walkers, Splitter& splitter) {
    // The weight after each is summed and never subtracted, and the smaller side is the one drawn.
    rests_.assign(weights_.size(), 0);
    for (std::size_t i = weights_.size() - 1; i > 0; --i) rests_[i - 1] = rests_[i] + weights_[i];
    counts_.assign(weights_.size(), 0);
    for (std::size_t i = 0; walkers > 0; ++i) {
      const double smaller = std::min(weights_[i], rests_[i]);
      const std::uint64_t drawn =
          smaller == 0 ? 0 : splitter.with_chance(walkers, smaller / (weights_[i] + rests_[i]));
      counts_[i] = weights_[i] <= rests_[i] ? drawn : walkers - drawn;
      walkers -= counts_[i];
    }
    return counts_;
  }

  std::vector<double> weights_;
  std::vector<double> rests_;
  std::vector<std::uint64_t> counts_;
  std::vector<double> shares_;
};

template <class S>
class RowSpread {
 public:
  explicit RowSpread(const S& stepper) : stepper_(&stepper) {}

  /// Every walker takes a step. A Splitter has the draws of Binomial.
  template <class Splitter>
  void step(Occupancy<S, std::uint64_t>& counts, Splitter& splitter, const Progress& poll) {
    for_each_row(counts, poll, [&](std::uint64_t walkers, const auto& row) {
      const std::span<const std::uint64_t> takers = draw_.counts(row, walkers, splitter);
      for (std::size_t i = 0; i < row.to.size(); ++i) counts.land(row.to[i], takers[i]);
    });
  }

  /// `population` walkers leave each site, and share its weight.
  void step(Occupancy<S, Probability>& weights, std::uint64_t population, Binomial& binomial,
            const Progress& poll) {
    for_each_row(weights, poll, [&](Probability weight, const auto& row) {
      const auto shares = draw_.shares(row, population, stepper_->least_drawn_chance(), binomial);
      for (std::size_t i = 0; i < row.to.size(); ++i) weights.land(row.to[i], weight * shares[i]);
      weights.fail(weight * shares.back());
    });
  }

  /// One over the least chance with which a successor is drawn.
  static double longest_odds(const Model& model) {
    const ModelSize size = model.size();
    return 1 / std::max(size.least_chance, size.least_drawn_chance());
  }

  /// A bound on how often a run of splitting rounds any share of its weight.
  static double roundings(const Case& problem) {
    // Any number of states may lead to one.
    const ModelSize size = problem.model.size();
    const double states = std::min(size.states, S::kMostOccupied);
    const double per_step = std::min(size.transitions, 2 * states) + 4 * size.longest_row + 8;
    return static_cast<double>(problem.steps() + 1) * per_step + 63 +
           static_cast<double>(layouts_of(problem.model));
  }

  /// A population that is not refilled occupies no more states than it has walkers.
  static Cost cost(const Workload& work, bool is_refilled) {
    const RowCost row = S::row_cost(work);
    double occupied = S::states_within(work.batch->model, work.start(), work.batch->steps.last());
    if (!is_refilled) occupied = std::min(occupied, work.walks);
    return {1e-6 + occupied * (work.steps() + 1) *
                       ((1 + row.successors) * kSecondsPerSplit + 2 * row.seconds),
            (60 + 3 * row.position_bytes) * occupied, row.shared_bytes};
  }

 private:
  void for_each_row(auto& occupancy, const Progress& poll, const auto& visit) {
    std::size_t done = 0;
    for (const auto& site : occupancy.sites) {
      if (++done % 1024 == 0) poll(0);
      visit(site.amount, stepper_->row(site.position, space_));
    }
    occupancy.end_step();
  }

  const S* stepper_;
  S::RowSpace space_{};
  RowDraw draw_;
};

/// An estimate for each state, of a stepper whose positions are the numbers of its states.
template <class S>
class RowMesh {
 public:
  RowMesh(const S& stepper, const Block& block)
      : stepper_(&stepper), key_(block.key), population_(block.walks), now_(stepper.states()) {
    for (State state = 0; state < now_.size(); ++state) {
      const Fate fate = stepper.fate(state);
      now_[state] =
          fate == Fate::succeeds || (fate == Fate::goes_on && !stepper.has_targets()) ? 1 : 0;
    }
    before_ = now_;
  }

  /// Makes the estimates those for `step` steps, which is one more than they were for.
  void advance_to(std::int64_t step, int threads, const Progress& /*poll*/) {
    // Each step has a random stream for each such run of states.
    constexpr std::size_t kTileStates = 64;
    now_.swap(before_);
    const std::size_t tiles = (now_.size() - 1) / kTileStates + 1;
    parallel_for(tiles, 16, threads, [&](std::size_t first, std::size_t end) {
      RowDraw draw;
      typename S::RowSpace space;
      for (std::size_t tile = first; tile < end; ++tile) {
        Binomial binomial(key_, step * tiles + tile);
        for (State state = tile * kTileStates;
             state < std::min(now_.size(), (tile + 1) * kTileStates); ++state) {
          if (stepper_->fate(state) == Fate::goes_on)
            now_[state] = mean_over_walkers(stepper_->row(state, space), draw, binomial);
        }
      }
    });
  }

  [[nodiscard]] const std::vector<Probability>& values() const { return now_; }
  [[nodiscard]] Probability from(const Start& start) const {
    const auto states = stepper_->starts(start);
    return pairwise_sum(0, states.size(), [&](std::size_t i) { return now_[states[i]]; }) /
           static_cast<double>(states.size());
  }

  /// Of one mesh that holds all of `starts`.
  static Cost cost(const Workload& work, std::span<const Start> starts) {
    const ModelSize size = work.batch->model.size();
    return {1e-6 + 1e-8 * static_cast<double>(starts.size() * work.batch->steps.size()) +
                3e-8 * size.transitions * (work.steps() + 1),
            S::row_cost(work).shared_bytes + 2 * size.states * sizeof(Probability)};
  }

 private:
  Probability mean_over_walkers(const Chain::Row& row, RowDraw& draw, Binomial& binomial) const {
    // Where all transitions lead to one value, the draws could make no difference.
    const Probability first = row.leak > 0 ? 0.0 : before_[row.to.front()];
    if (std::ranges::all_of(row.to, [&](State next) { return before_[next] == first; }))
      return first;
    const auto shares = draw.shares(row, population_, stepper_->least_drawn_chance(), binomial);
    Probability kept;
    double lost = shares.back();
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      kept += before_[row.to[i]] * shares[i];
      lost += (1 - before_[row.to[i]].to_double()) * shares[i];
    }
    // The two are equal but for rounding, and the second is never above 1.
    return kept < 0.5 ? kept : 1 - lost;
  }

  const S* stepper_;
  StreamKey key_;
  std::uint64_t population_;
  std::vector<Probability> now_;
  std::vector<Probability> before_;
};

/// Each walk picks a successor in proportion to its chance times the guide there.
template <class S>
class RowWeightedCrowd {
 public:
  static constexpr std::uint64_t kMostWalks = 256;

  RowWeightedCrowd(const S& stepper, Steering steering) : stepper_(&stepper), steering_(steering) {}

  /// The walks are steered for `horizon` steps. A block's groups must come in order, from 0.
  void begin(const Block& block, std::uint64_t group, std::size_t walks, std::int64_t horizon) {
    const auto starts = stepper_->starts(block.start());
    if (group == 0) {
      if constexpr (ListingStepper<S>) extend_guide(block);
      sum_up(starts, {}, horizon, start_sums_);
    }
    poll_ = &block.progress;
    random_ = RandomWords(block.key, group);
    walks_.assign(walks, {});
    for (Walk& walk : walks_)
      pick(walk, starts, start_sums_, static_cast<double>(starts.size()), horizon);
  }

  /// `steps_left` is what remains after this step. Returns whether any walk goes on.
  bool step(std::int64_t steps_left) {
    (*poll_)(0);
    bool goes_on = false;
    for (Walk& walk : walks_) {
      if (walk.fate != Fate::goes_on) continue;
      const auto row = stepper_->row(walk.at, space_);
      sum_up(row.to, row.weights, steps_left, sums_);
      pick(walk, row.to, sums_, row.total, steps_left);
      goes_on = goes_on || walk.fate == Fate::goes_on;
    }
    return goes_on;
  }

  /// Calls `take(weight)` for each walk that counts now.
  void for_each_weight(const auto& take) const {
    for (const Walk& walk : walks_) {
      if (walk.fate == Fate::succeeds || (walk.fate == Fate::goes_on && !stepper_->has_targets()))
        take(walk.weight);
    }
  }

  static Cost cost(const Workload& work, Steering steering) {
    const RowCost row = S::row_cost(work);
    Cost cost{
        1e-6 + work.walks * (work.steps() + 1) * ((3 + row.successors) * 5e-9 + 2 * row.seconds),
        kMostWalks * row.position_bytes, row.shared_bytes};
    if constexpr (ListingStepper<S>) {
      const bool is_guided = steering == Steering::guide;
      // A thread keeps its guide from run to run.
      if (is_guided) cost.seconds += RowMesh<S>::cost(work, {}).seconds / kEvenRuns;
      cost.bytes += (is_guided ? work.steps() + 4 : 1) * work.batch->model.size().states *
                    sizeof(Probability);
    }
    return cost;
  }

 private:
  using Position = S::Position;
  using Level = std::vector<Probability>;

  struct Walk {
    Position at{};
    Fate fate = Fate::fails;
    Probability weight = 1.0;
  };

  void extend_guide(const Block& block) {
    if (steering_ != Steering::guide) return;
    // So many take the rarest transition that none is missed, which would put a 0 in the guide.
    const auto population = static_cast<std::uint64_t>(4096 / stepper_->least_drawn_chance());
    if (!mesh_) mesh_.emplace(*stepper_, Block{.key = {.method = 0}, .walks = population});
    while (std::ssize(guide_) <= block.steps->last()) {
      block.progress(0);
      if (!guide_.empty()) mesh_->advance_to(std::ssize(guide_), 1, block.progress);
      guide_.push_back(mesh_->values());
    }
  }

  /// Without a mesh it is 1 wherever a walk has not failed, as in Rosenbluth's method.
  [[nodiscard]] Probability guide(const Position& at,
                                  [[maybe_unused]] std::int64_t steps_left) const {
    if constexpr (ListingStepper<S>) {
      if (mesh_) return guide_[steps_left][at];
    }
    return stepper_->fate(at) == Fate::fails ? Probability() : 1.0;
  }

  /// Running sums of the guide, each term times its weight if there are any.
  void sum_up(const auto& choices, std::span<const double> weights, std::int64_t steps_left,
              Level& sums) const {
    sums.clear();
    Probability sum;
    for (std::size_t i = 0; i < choices.size(); ++i)
      sums.push_back(sum += guide(choices[i], steps_left) * (weights.empty() ? 1 : weights[i]));
  }

  /// `total` is the sum of the true weights.
  void pick(Walk& walk, const auto& choices, const Level& sums, double total,
            std::int64_t steps_left) {
    walk.fate = Fate::fails;
    if (sums.empty() || sums.back().is_zero()) return;
    const Probability draw = sums.back() * random_.fraction();
    walk.at = choices[std::lower_bound(sums.begin(), sums.end(), draw) - sums.begin()];
    walk.fate = stepper_->fate(walk.at);
    walk.weight *= sums.back() / total;
    if (mesh_) walk.weight /= guide(walk.at, steps_left);
  }

  const S* stepper_;
  Steering steering_;
  std::optional<RowMesh<S>> mesh_;
  /// By the steps that are left.
  std::vector<Level> guide_;
  Level start_sums_;
  Level sums_;
  std::vector<Walk> walks_;
  const Progress* poll_ = nullptr;
  RandomWords random_{{}};
  S::RowSpace space_{};
};

}  // namespace knightwalk::sim_detail
