/// The simulators' own composition of a PRISM model's commands. A walker draws one branch in each
/// module, and so never works out the successors that it does not take.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/model/prism.hpp"
#include "sim/src/random/random_words.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// It serves one thread. Its functions throw SourceFault.
class Composer {
 public:
  struct Step {
    /// With rates: their sum in the state that was left. 0 if no command was enabled there.
    double total = 0;
    std::uint32_t action = 0;
    bool has_changed = false;
    bool may_end = false;
  };

  explicit Composer(const PrismProgram& program);

  /// Draws a step, which take() makes of the state. `fraction()` draws from 0 to 1.
  Step draw(const int* state, const auto& fraction) {
    const std::size_t count = program_->enabled(state, enabled_.data());
    changes_ = 0;
    if (count == 1 && is_alone_[enabled_[0]] != 0) return draw_alone(state, fraction);
    Step step{weigh(state, count)};
    if (step.total == 0) return step;
    double point = actions_.size() > 1 ? fraction() * step.total : 0;
    auto action = actions_.begin();
    while (action + 1 != actions_.end() && (point -= action->weight) >= 0) ++action;
    step.action = action->action;
    for (const std::uint32_t party : parties_of_[step.action]) {
      const std::vector<Offer>& offers = offers_[party];
      point = offers.size() > 1 ? fraction() * sums_[party] : 0;
      auto offer = offers.begin();
      while (offer + 1 != offers.end() && (point -= offer->weight) >= 0) ++offer;
      note(*offer->update, state, step);
    }
    return step;
  }

  void take(int* state) const {
    for (std::size_t i = 0; i < changes_; ++i) state[changed_[i].first] = changed_[i].second;
    state[program_->mark()] = 0;
  }

  /// Calls `visit(successor, weight, action)` for every branch of every enabled action.
  using Visit = std::function<void(const Valuation&, double, std::uint32_t)>;
  void for_each_successor(const int* state, const Visit& visit);
  /// Whether no step can change the state, or earn anything by its action.
  [[nodiscard]] bool is_at_rest(const int* state);

 private:
  struct Offer {
    const PrismProgram::Update* update;
    double weight;
  };
  struct EnabledAction {
    std::uint32_t action;
    double weight;
  };

  Step draw_alone(const int* state, const auto& fraction) {
    const PrismProgram::Command& command = program_->commands[enabled_[0]];
    const std::size_t count = command.updates.size();
    const double* const weights = command.fixed_weights.empty()
                                      ? program_->weights(command, state, weights_.data())
                                      : command.fixed_weights.data();
    Step step{weights[count], command.action};
    if (step.total == 0) return step;
    std::size_t taken = 0;
    if (count > 1) {
      double point = fraction() * step.total;
      while (taken + 1 < count && (point -= weights[taken]) >= 0) ++taken;
      while (weights[taken] == 0) --taken;
    }
    note(command.updates[taken], state, step);
    return step;
  }

  /// All updates read the state as it was before the step.
  void note(const PrismProgram::Update& update, const int* state, Step& step) {
    for (const PrismProgram::Assignment& each : update.assignments) {
      const int value = program_->value_of(each, state);
      step.has_changed |= value != state[each.variable];
      changed_[changes_++] = {each.variable, value};
    }
    step.may_end |= update.may_end;
  }

  /// Finds the actions in which every party has an offer, and returns the sum of their weights.
  double weigh(const int* state, std::size_t enabled);
  void visit_parties(std::span<const std::uint32_t> parties, const int* state, const Valuation& made,
                     EnabledAction so_far, const Visit& visit) const;

  const PrismProgram* program_;
  /// A party is the commands that one module has for one action, or all those without an action.
  std::vector<std::uint32_t> party_of_;
  std::vector<std::vector<std::uint32_t>> parties_of_;
  std::vector<std::uint8_t> is_alone_;

  // Of the state that a step leaves.
  std::vector<std::uint32_t> enabled_;
  std::vector<double> weights_;
  /// By party.
  std::vector<std::uint32_t> ready_;
  std::vector<std::vector<Offer>> offers_;
  std::vector<double> sums_;
  std::vector<EnabledAction> actions_;
  std::vector<std::pair<int, int>> changed_;
  std::size_t changes_ = 0;
};

[[nodiscard]] inline Fate fate_of(StateKind kind) {
  if (kind == StateKind::open) return Fate::goes_on;
  return kind == StateKind::target ? Fate::succeeds : Fate::fails;
}

/// Walkers with all their variables side by side.
class PrismCrowd {
 public:
  explicit PrismCrowd(const PrismProgram& program) : program_(&program), composer_(program) {}

  Census begin(const Block& block, std::uint64_t group, std::size_t walks);
  Census step();
  /// As ClusteredCrowd's.
  void restart(std::size_t first);
  static Cost cost(const Workload& work);

 private:
  const PrismProgram* program_;
  Composer composer_;
  RandomWords random_{{}};
  std::vector<int> states_;
  std::size_t going_ = 0;
  bool is_first_step_ = true;
};

}  // namespace knightwalk::sim_detail
