/// The stepper of a model of one's own. It lists no states, and asks for a state's successors each
/// time that walkers leave it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "knightwalk/base/portable_math.hpp"
#include "knightwalk/base/text.hpp"
#include "sim/src/steppers/prism.hpp"
#include "sim/src/steppers/rows.hpp"

namespace knightwalk::sim_detail {

/// Walkers that have taken the same path stay together, so that their state is expanded only once.
/// Each of them still draws its own successor.
template <class S>
class ClusteredCrowd {
 public:
  ClusteredCrowd(const S& stepper, const Machine& /*machine*/) : stepper_(&stepper) {}

  Census begin(const Block& block, std::uint64_t group, std::size_t walks) {
    poll_ = &block.progress;
    random_ = RandomWords(block.key, group);
    walks_ = walks;
    now_ = {};
    clusters_.clear();
    land(stepper_->starts(block.start()).front(), walks);
    return now_;
  }

  Census step() {
    now_ = {};
    std::size_t done = 0;
    for (Cluster& cluster : std::exchange(clusters_, {})) {
      if (done++ % 256 == 0) (*poll_)(0);
      // A state may be large, so it is let go at once.
      const auto row = stepper_->row(std::exchange(cluster.at, {}), space_);
      takers_.assign(row.to.size(), 0);
      for (std::size_t i = 0; i < cluster.walkers; ++i)
        ++takers_[successor_at(row, random_.fraction() * row.total)];
      for (std::size_t i = 0; i < row.to.size(); ++i) {
        if (takers_[i] > 0) land(row.to[i], takers_[i]);
      }
    }
    return now_;
  }

  /// Replaces the settled by copies of those that go on, from the one numbered `first` on.
  void restart(std::size_t first) {
    const std::size_t missing = walks_ - now_.going;
    // Each survivor's turn to be copied.
    std::size_t turn = now_.going - first;
    for (Cluster& cluster : clusters_) {
      for (std::size_t i = cluster.walkers; i > 0; --i, ++turn)
        cluster.walkers +=
            missing / now_.going + (turn % now_.going < missing % now_.going ? 1 : 0);
    }
  }

  static Cost cost(const Workload& work) {
    return {S::Walk::cost(work).seconds,
            std::min(work.walks, 65'536.0) * S::row_cost(work).position_bytes};
  }

 private:
  struct Cluster {
    AnyState at;
    std::size_t walkers = 0;
  };

  void land(const AnyState& at, std::size_t walkers) {
    const Fate fate = stepper_->fate(at);
    if (fate == Fate::succeeds) now_.succeeded += walkers;
    if (fate != Fate::goes_on) return;
    now_.going += walkers;
    clusters_.push_back({at, walkers});
  }

  const S* stepper_;
  const Progress* poll_ = nullptr;
  RandomWords random_{{}};
  std::size_t walks_ = 0;
  Census now_;
  std::vector<Cluster> clusters_;
  std::vector<std::size_t> takers_;
  S::RowSpace space_;
};

/// A program's walkers need no rows.
template <class S>
class GeneratorCrowd {
 public:
  static constexpr std::uint64_t kMostWalks = 16'384;

  GeneratorCrowd(const S& stepper, const Machine& machine) : clusters_(stepper, machine) {
    if (stepper.program() != nullptr) walkers_.emplace(*stepper.program());
  }

  Census begin(const Block& block, std::uint64_t group, std::size_t walks) {
    return walkers_ ? walkers_->begin(block, group, walks) : clusters_.begin(block, group, walks);
  }
  Census step() { return walkers_ ? walkers_->step() : clusters_.step(); }
  void restart(std::size_t first) {
    walkers_ ? walkers_->restart(first) : clusters_.restart(first);
  }
  static Cost cost(const Workload& work) {
    return work.batch->model.as<PrismModel>() != nullptr ? PrismCrowd::cost(work)
                                                         : ClusteredCrowd<S>::cost(work);
  }

 private:
  ClusteredCrowd<S> clusters_;
  std::optional<PrismCrowd> walkers_;
};

class GeneratorStepper {
 public:
  using Position = AnyState;
  using Walk = RowWalk<GeneratorStepper>;
  using Crowd = GeneratorCrowd<GeneratorStepper>;
  using RestartingCrowd = Crowd;
  using WeightedCrowd = RowWeightedCrowd<GeneratorStepper>;
  using Spread = RowSpread<GeneratorStepper>;

  static constexpr double kMostOccupied = 1e6;

  struct RowSpace {
    std::vector<GeneratorModel::Successor> successors;
    std::vector<AnyState> to;
    std::vector<double> weights;
  };
  struct Row {
    std::span<const AnyState> to;
    std::span<const double> weights;
    double total = 0;
    double leak = 0;
  };

  /// States are numbered afresh in each step, so that only those of one step are held.
  class Slots {
   public:
    explicit Slots(const GeneratorStepper& stepper) : generator_(stepper.generator_) {}

    void clear() {
      number_of_ = generator_->parts().new_numbering();
      slots_.clear();
    }
    void release(const auto& /*sites*/) { clear(); }

    std::uint32_t& operator[](const AnyState& state) {
      const std::size_t number = number_of_(state);
      if (static_cast<double>(number) >= kMostOccupied) {
        throw TooExpensive(
            fmt::format("the walks of the model {} spread over more than {} states at once",
                        in_quotes(generator_->name()), grouped(number)),
            "ask for fewer steps, or for `method fleming-viot`, which keeps no table of states");
      }
      if (number >= slots_.size()) slots_.resize(number + 1);
      return slots_[number];
    }

   private:
    const GeneratorModel* generator_;
    GeneratorModel::Numbering number_of_;
    std::vector<std::uint32_t> slots_;
  };

  explicit GeneratorStepper(Model model)
      : model_(std::move(model)),
        generator_(model_.as<GeneratorModel>()),
        least_drawn_chance_(model_.size().least_drawn_chance()) {}

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] bool has_targets() const { return generator_->has_targets(); }
  [[nodiscard]] double least_drawn_chance() const { return least_drawn_chance_; }
  /// Null for a model of one's own.
  [[nodiscard]] const PrismProgram* program() const {
    return model_.as<PrismModel>() != nullptr ? model_.as<PrismModel>()->program.get() : nullptr;
  }
  [[nodiscard]] std::span<const AnyState> starts(const Start& start) const {
    return generator_->starts().subspan(start.is_fixed() ? start.state() : 0, 1);
  }
  [[nodiscard]] Fate fate(const AnyState& state) const { return fate_of(generator_->kind(state)); }
  /// Of the model's own reward.
  [[nodiscard]] double reward(const AnyState& state) const {
    return generator_->parts().reward ? generator_->parts().reward(state) : 0;
  }
  [[nodiscard]] Fate arrival(const AnyState& state) const { return fate(state); }

  /// As ChainStepper's. Comparing states is slow, so only a row of one transition is looked at.
  [[nodiscard]] std::size_t self_loop(const AnyState& state, const Row& row) const {
    if (row.to.size() > 1) return row.to.size();
    if (row.to.front() == state) return 0;
    const GeneratorModel::Numbering number_of = generator_->parts().new_numbering();
    number_of(state);
    return number_of(row.to.front());
  }

  [[nodiscard]] Row row(const AnyState& state, RowSpace& space) const {
    const double total = generator_->expand(state, space.successors);
    space.to.clear();
    space.weights.clear();
    for (GeneratorModel::Successor& next : space.successors) {
      space.to.push_back(std::move(next.state));
      space.weights.push_back(next.weight);
    }
    return {space.to, space.weights, total};
  }

  /// Beyond the depth that the model has explored, the states are taken to grow as in a space of
  /// the dimension that they show there. That is too few for a tree, which Slots then refuses.
  static double states_within(const Model& model, const Start& /*start*/, std::int64_t steps) {
    const std::vector<double>& states = model.as<GeneratorModel>()->states_by_depth();
    if (steps < std::ssize(states)) return states[steps];
    if (std::isfinite(model.size().states) || states.size() < 2)
      return std::min(model.size().states, kMostOccupied);
    const auto depths = static_cast<double>(states.size());
    const double dimension =
        portable_log(states.back() / states.end()[-2]) / portable_log(depths / (depths - 1));
    double reached = states.back();
    for (int axis = 0; (axis == 0 || axis + 0.5 < dimension) && reached < 1e30; ++axis)
      reached *= static_cast<double>(steps + 1) / depths;
    return reached;
  }

  static bool is_serial(const Model& model) {
    return model.as<GeneratorModel>()->parts().is_serial;
  }

  /// The user's functions are not timed, so that a budget is repeatable. Those that are serial are
  /// taken to be interpreted.
  static RowCost row_cost(const Workload& work) {
    const double successors = work.batch->model.size().longest_row;
    double seconds = is_serial(work.batch->model) ? 2e-6 : 6e-8;
    if (work.batch->model.as<PrismModel>() != nullptr) seconds = 2e-7;
    return {.successors = successors, .seconds = successors * seconds, .position_bytes = 100};
  }

 private:
  Model model_;
  const GeneratorModel* generator_;
  double least_drawn_chance_;
};

}  // namespace knightwalk::sim_detail
