/// Models whose states are numbered from 0: what chains and lattices share, and a chain's stepper.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "knightwalk/model/kinds.hpp"
#include "sim/src/alias/crowd.hpp"
#include "sim/src/steppers/rows.hpp"

namespace knightwalk::sim_detail {

/// A table that the first thread to need it makes for all.
template <class Value>
class Lazy {
 public:
  const Value& get(const auto& make) const {
    std::call_once(is_made_, [&] { value_ = std::make_unique<const Value>(make()); });
    return *value_;
  }

 private:
  mutable std::once_flag is_made_;
  mutable std::unique_ptr<const Value> value_;
};

/// One state, or those of a list.
class ListedStarts {
 public:
  explicit ListedStarts(State only) : only_(only) {}
  explicit ListedStarts(const std::vector<State>& list) : list_(&list) {}

  [[nodiscard]] std::size_t size() const { return list_ != nullptr ? list_->size() : 1; }
  State operator[](std::size_t index) const { return list_ != nullptr ? (*list_)[index] : only_; }
  State any(RandomWords& random) const { return (*this)[size() > 1 ? random.below(size()) : 0]; }

 private:
  State only_ = 0;
  const std::vector<State>* list_ = nullptr;
};

/// Whether the case is a chain on which a run of splitting takes at most that long. The usual
/// estimate takes walks to spread as fast as they could; this follows the states that they occupy,
/// in a small part of that time.
[[nodiscard]] bool splits_chain_within(const Case& problem, double seconds,
                                       const Progress& progress);

[[nodiscard]] double alias_crowd_seconds(const Workload& work, bool draws_stays);

/// A crowd that restarts must have all its walkers at hand, so it takes every step of a stay.
template <class S, bool kRestarts = false>
class AliasCrowd : public AliasCrowdCore {
 public:
  /// So many leave room in the first cache for a small model's tables.
  static constexpr std::uint64_t kMostWalks = 8192;

  AliasCrowd(const S& stepper, const Machine& machine)
      : AliasCrowdCore(machine), stepper_(&stepper) {}

  Census begin(const Block& block, std::uint64_t group, std::size_t walks) {
    return AliasCrowdCore::begin(stepper_->alias_rows(!kRestarts), stepper_->starts(block.start()),
                                 block.key, group, walks);
  }

  static Cost cost(const Workload& work) {
    const ModelSize size = work.batch->model.size();
    return {1e-6 + alias_crowd_seconds(work, !kRestarts), 0,
            S::row_cost(work).shared_bytes + 4 * size.states + 28 * size.transitions};
  }

 private:
  const S* stepper_;
};

/// The base of the stepper S, which fills `fates_` and has row().
template <class S>
class ListedStepper {
 public:
  using Position = State;
  using RestartingCrowd = AliasCrowd<S, true>;
  using WeightedCrowd = RowWeightedCrowd<S>;
  using Spread = RowSpread<S>;
  using Slots = PagedSlots<S>;
  using Mesh = RowMesh<S>;

  static constexpr double kMostOccupied = HUGE_VAL;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] bool has_targets() const { return has_targets_; }
  [[nodiscard]] std::size_t states() const { return fates_.size(); }
  static std::size_t index_of(State state) { return state; }
  [[nodiscard]] Fate fate(State state) const { return fates_[state]; }
  [[nodiscard]] double least_drawn_chance() const { return least_drawn_chance_; }

  /// The state that a twin stands for, and any other state itself.
  [[nodiscard]] State original(State state) const {
    const std::size_t first_twin = states() - twinned_.size();
    return state < first_twin ? state : twinned_[state - first_twin];
  }

  [[nodiscard]] const AliasRows& alias_rows(bool draws_stays) const {
    return alias_rows_[draws_stays ? 1 : 0].get([&] {
      typename S::RowSpace space;
      return AliasRows(
          fates_, [&](State state) { return static_cast<const S*>(this)->row(state, space); },
          draws_stays);
    });
  }

  /// No more states are reached than there are walks of that length.
  static double states_within(const Model& model, const Start& start, std::int64_t steps) {
    const ModelSize size = model.size();
    double reached = start.is_uniform() ? size.states : 1;
    for (std::int64_t step = 0; step < steps && reached < size.states; ++step)
      reached *= std::max(2.0, size.longest_row);
    return std::min(reached, size.states);
  }
  static bool is_serial(const Model& /*model*/) { return false; }
  static RowCost row_cost(const Workload& work) {
    const ModelSize size = work.batch->model.size();
    return {.successors = size.transitions / size.states,
            .shared_bytes = (work.start().is_uniform() ? 10 : 2) * size.states};
  }

 private:
  friend S;

  explicit ListedStepper(const Model& model)
      : model_(model),
        has_targets_(model.has_targets()),
        least_drawn_chance_(model.size().least_drawn_chance()) {}

  /// For first returns, a walk from a target begins on its twin: an open state with the same row,
  /// to which no row leads.
  void add_twins() {
    for (State state = 0; state < states(); ++state) {
      if (fates_[state] == Fate::succeeds) twinned_.push_back(state);
    }
    fates_.resize(states() + twinned_.size(), Fate::goes_on);
  }

  [[nodiscard]] State beginning_on(State state) const {
    if (twinned_.empty() || fates_[state] != Fate::succeeds) return state;
    return states() - (twinned_.end() - std::ranges::lower_bound(twinned_, state));
  }

  [[nodiscard]] ListedStarts uniform_starts(const auto& is_start) const {
    return ListedStarts(uniform_starts_.get([&] {
      std::vector<State> list;
      for (State state = 0; state < states() - twinned_.size(); ++state) {
        if (is_start(state)) list.push_back(beginning_on(state));
      }
      return list;
    }));
  }

  Model model_;
  bool has_targets_;
  double least_drawn_chance_;
  std::vector<Fate> fates_;
  /// The targets, if they have twins. Those are the last states, in the same order.
  std::vector<State> twinned_;
  Lazy<std::vector<State>> uniform_starts_;
  std::array<Lazy<AliasRows>, 2> alias_rows_;
};

class ChainStepper : public ListedStepper<ChainStepper> {
 public:
  struct RowSpace {};
  using Walk = RowWalk<ChainStepper>;
  using Crowd = AliasCrowd<ChainStepper>;

  explicit ChainStepper(const Model& model);

  [[nodiscard]] Chain::Row row(State state, RowSpace& /*space*/) const {
    return chain_.row(original(state));
  }
  /// As fate(), but a walk goes on in a state that it cannot leave, for it may still earn there.
  [[nodiscard]] Fate arrival(State state) const {
    const bool is_open = state >= chain_.states() || chain_.kind(state) == StateKind::open;
    return is_open ? Fate::goes_on : fate(state);
  }
  /// The index of the transition that stays, or else the row's size.
  static std::size_t self_loop(State state, const Chain::Row& row) {
    return std::ranges::find(row.to, state) - row.to.begin();
  }
  /// Whether walks stay long on some open state. The argument says if an absorbing one counts.
  [[nodiscard]] bool has_long_stays(bool or_for_ever) const {
    return has_long_stays_ || (or_for_ever && has_endless_stays_);
  }
  [[nodiscard]] ListedStarts starts(const Start& start) const {
    if (!start.is_uniform()) return ListedStarts(beginning_on(start.state()));
    return uniform_starts([&](State state) { return chain_.kind(state) != StateKind::lost; });
  }

 private:
  Chain chain_;
  bool has_long_stays_ = false;
  bool has_endless_stays_ = false;
};

}  // namespace knightwalk::sim_detail
