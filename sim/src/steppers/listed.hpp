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

/// Rows as alias tables, which step thousands of walkers together so that their cache misses
/// overlap.
class AliasRows {
 public:
  /// A walker is the address of its row. A row is padded to a power of two and aligned to that, so
  /// twice its place plus its width tells both. The two settled fates come before all rows.
  using Walker = std::uint32_t;

  /// `row_of` is asked only for states whose walks go on.
  AliasRows(std::span<const Fate> fates, const std::function<Chain::Row(State)>& row_of);

  /// Puts each walker on any of `starts`. This and step() keep those that go on at the front.
  Census begin(std::span<Walker> walkers, ListedStarts starts, RandomWords& random) const;
  Census step(std::span<Walker> walkers, RandomWords& random) const;

 private:
  struct alignas(16) Slot {
    /// Its low bits, which choose the slot in a draw, are 0.
    std::uint32_t threshold = 0;
    std::array<Walker, 2> next{};
    /// The chance of the first where a draw ties with the threshold, which keeps 1e-12 exact.
    float rest = 0;
  };

  std::vector<Walker> walkers_;
  std::vector<Slot> slots_;
};

template <class S>
class AliasCrowd {
 public:
  /// So many fit the first cache.
  static constexpr std::uint64_t kMostWalks = 4096;

  AliasCrowd(const S& stepper, const Machine& /*machine*/) : stepper_(&stepper) {}

  /// Each group of a block has random numbers of its own.
  Census begin(const Block& block, std::uint64_t group, std::size_t walks) {
    rows_ = &stepper_->alias_rows();
    random_ = RandomWords(block.key, group);
    walkers_.resize(walks);
    return now_ = rows_->begin(walkers_, stepper_->starts(block.start()), random_);
  }

  Census step() { return now_ = rows_->step(std::span(walkers_).first(now_.going), random_); }

  /// Replaces the settled by copies of those that go on, from the one numbered `first` on.
  void restart(std::size_t first) {
    for (AliasRows::Walker& place : std::span(walkers_).subspan(now_.going)) {
      place = walkers_[first];
      first = first + 1 < now_.going ? first + 1 : 0;
    }
    now_.going = walkers_.size();
  }

  static Cost cost(const Workload& work) {
    const ModelSize size = work.batch->model.size();
    return {1e-6 + work.walk_steps() * (size.transitions < 1e6 ? 1.5e-9 : 5e-9), 0,
            S::row_cost(work).shared_bytes + 4 * size.states + 28 * size.transitions};
  }

 private:
  const S* stepper_;
  const AliasRows* rows_ = nullptr;
  std::vector<AliasRows::Walker> walkers_;
  RandomWords random_{{}};
  Census now_;
};

/// The base of the stepper S, which fills `fates_` and has row().
template <class S>
class ListedStepper {
 public:
  using Position = State;
  using RestartingCrowd = AliasCrowd<S>;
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

  [[nodiscard]] const AliasRows& alias_rows() const {
    return alias_rows_.get([&] {
      typename S::RowSpace space;
      return AliasRows(fates_,
                       [&](State state) { return static_cast<const S*>(this)->row(state, space); });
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
  Lazy<AliasRows> alias_rows_;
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
