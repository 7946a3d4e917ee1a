/// The simulators' own composition of a PRISM model's commands. A walker draws one branch in each
/// module, and so never works out the successors that it does not take.
#pragma once

#include <cmath>
#include <utility>

#include <optional>
#include <vector>

#include "knightwalk/model/prism.hpp"
#include "sim/src/random/random_words.hpp"
#include "sim/src/steppers/stepper.hpp"

namespace knightwalk::sim_detail {

/// Remembers numbers that depend on a few variables with small ranges, by their values.
class Memo {
 public:
  Memo() = default;
  /// For `width` numbers that the expressions decide, which may be null. It takes from `room`.
  Memo(const PrismProgram& program, const std::vector<const Expression*>& expressions,
       std::size_t width, std::size_t& room);

  /// `work_out(numbers)` is called if they are not known.
  [[gnu::always_inline]] const double* at(const int* state, const auto& work_out) {
    std::int64_t index = first_;
    for (const Axis& axis : axes_) index += axis.stride * state[axis.variable];
    double* const numbers = &numbers_[index];
    if (std::isnan(numbers[last_]) || is_forgetful_) [[unlikely]]
      work_out(numbers);
    return numbers;
  }
  [[gnu::always_inline]] double one(const int* state, const auto& work_out) {
    return *at(state, [&](double* number) { *number = static_cast<double>(work_out()); });
  }

 private:
  struct Axis {
    int variable = 0;
    std::int64_t stride = 0;
  };

  std::array<Axis, 3> axes_{};
  std::int64_t first_ = 0;
  std::size_t last_ = 0;
  /// If the values are too many, it has one place for all.
  bool is_forgetful_ = false;
  std::vector<double> numbers_;
};

/// It serves one thread. Its functions throw SourceFault.
class Composer {
 public:
  struct Step {
    /// With rates: their sum in the state that was left. 0 if no command was enabled there.
    double total = 0;
    std::uint32_t action = 0;
  };
  struct Arrival {
    bool has_changed = false;
    StateKind kind = StateKind::open;
  };

  explicit Composer(const PrismProgram& program);

  /// Draws a step, which take() makes of the state. `fraction()` draws from 0 to 1.
  [[gnu::always_inline]] Step draw(const int* state, const auto& fraction) {
    const std::size_t count = find_enabled(state);
    chosen_count_ = 0;
    if (count != 1 || !rules_[enabled_[0]].is_alone) return draw_among(count, state, fraction);
    Rule& rule = rules_[enabled_[0]];
    const double* const weights = weights_of(rule, state);
    const Step step{weights[rule.updates], rule.command->action};
    if (step.total == 0) return step;
    std::size_t taken = 0;
    if (rule.updates > 1) {
      double point = fraction() * step.total;
      for (std::size_t i = 0; i + 1 < rule.updates; ++i)
        taken += (point -= weights[i]) >= 0 ? 1 : 0;
      while (weights[taken] == 0) --taken;
    }
    chosen_[chosen_count_++] = &rule.moves[taken];
    return step;
  }

  [[gnu::always_inline]] Arrival take(int* state) {
    const std::span chosen(chosen_.data(), chosen_count_);
    // All updates read the state as it was before the step.
    for (Move* move : chosen) {
      auto value = move->values.begin();
      for (Computed& each : move->computed) {
        const auto work_out = [&] { return program_->value_of(*each.assignment, state); };
        (value++)->second =
            each.is_plain ? work_out() : static_cast<int>(each.memo.one(state, work_out));
      }
    }
    int changes = 0;
    bool may_end = std::exchange(state[mark_], 0) != 0;
    for (const Move* move : chosen) {
      for (const auto& [variable, value] : move->values)
        changes |= std::exchange(state[variable], value) ^ value;
      may_end |= move->update->may_end;
    }
    if (!may_end) return {changes != 0};
    const double kind = kinds_.one(state, [&] { return static_cast<int>(program_->kind(state)); });
    return {changes != 0, static_cast<StateKind>(static_cast<int>(kind))};
  }

  /// Calls `visit(successor, weight, action)` for every branch of every enabled action.
  using Visit = std::function<void(const Valuation&, double, std::uint32_t)>;
  void for_each_successor(const int* state, const Visit& visit);
  /// Whether no step can change the state, or earn anything by its action.
  [[nodiscard]] bool is_at_rest(const int* state);

 private:
  /// An assignment that depends on the state.
  struct Computed {
    const PrismProgram::Assignment* assignment = nullptr;
    /// It is quicker to work out than to look up.
    bool is_plain = false;
    Memo memo{};
  };
  struct Move {
    const PrismProgram::Update* update = nullptr;
    /// Each variable that it sets, and to what. Those that are computed come first.
    std::vector<std::pair<int, int>> values{};
    std::vector<Computed> computed{};
  };
  struct Rule {
    const PrismProgram::Command* command = nullptr;
    std::size_t updates = 0;
    /// A party is the commands that one module has for one action, or all those without an action.
    std::uint32_t party = 0;
    bool is_alone = false;
    std::vector<Move> moves{};
    Memo guard{};
    Memo weights{};
  };
  struct Offer {
    Move* move;
    double weight;
  };
  struct EnabledAction {
    std::uint32_t action;
    double weight;
  };

  [[nodiscard]] Move move_of(const PrismProgram::Update& update, std::size_t& room) const;

  [[gnu::always_inline]] std::size_t find_enabled(const int* state) {
    return program_->enabled(
        state, enabled_.data(), [&](std::uint32_t number, const Expression& guard) {
          return rules_[number].guard.one(state, [&] { return guard.whole(state); }) != 0;
        });
  }

  [[gnu::always_inline]] const double* weights_of(Rule& rule, const int* state) const {
    if (!rule.command->fixed_weights.empty()) return rule.command->fixed_weights.data();
    return rule.weights.at(state,
                           [&](double* room) { program_->weights(*rule.command, state, room); });
  }

  Step draw_among(std::size_t enabled, const int* state, const auto& fraction) {
    Step step{weigh(state, enabled)};
    if (step.total == 0) return step;
    double point = actions_.size() > 1 ? fraction() * step.total : 0;
    auto action = actions_.begin();
    while (action + 1 != actions_.end() && (point -= action->weight) >= 0) ++action;
    step.action = action->action;
    for (const std::uint32_t party : parties_of_[step.action]) {
      const std::vector<Offer>& offers = offers_[party];
      point = offers.size() > 1 ? fraction() * sums_[party] : 0;
      std::size_t taken = 0;
      for (std::size_t i = 0; i + 1 < offers.size(); ++i)
        taken += (point -= offers[i].weight) >= 0 ? 1 : 0;
      chosen_[chosen_count_++] = offers[taken].move;
    }
    return step;
  }

  /// Finds the actions in which every party has an offer, and returns the sum of their weights.
  double weigh(const int* state, std::size_t enabled);
  void visit_parties(std::span<const std::uint32_t> parties, const int* state,
                     const Valuation& made, EnabledAction so_far, const Visit& visit) const;

  const PrismProgram* program_;
  std::size_t mark_;
  /// By command.
  std::vector<Rule> rules_;
  std::vector<std::vector<std::uint32_t>> parties_of_;
  Memo kinds_;

  // Of the state that a step leaves.
  std::vector<std::uint32_t> enabled_;
  /// By party.
  std::vector<std::uint32_t> ready_;
  std::vector<std::vector<Offer>> offers_;
  std::vector<double> sums_;
  std::vector<EnabledAction> actions_;
  std::vector<Move*> chosen_;
  std::size_t chosen_count_ = 0;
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
};

}  // namespace knightwalk::sim_detail
