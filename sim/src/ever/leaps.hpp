/// One walker that tells what each step earns, and takes a whole stay in a self-loop in one draw.
#pragma once

#include <cmath>

#include "knightwalk/base/portable_math.hpp"
#include "sim/src/steppers/dispatch.hpp"

namespace knightwalk::sim_detail {

/// Some steps in place, and then one that may lead anywhere. With rates, the stays are the holding
/// time, and the last step takes none.
struct Leap {
  /// Infinite on a state that leads only to itself.
  double stays = 0;
  /// What each of the stays earns, and what the last step does.
  double of_a_stay = 0;
  double of_the_step = 0;
  Fate fate = Fate::goes_on;
};

/// Strictly between 0 and 1.
[[nodiscard]] double open_fraction(auto& below) {
  return (static_cast<double>(below(std::int64_t{1} << 52)) + 0.5) * 0x1p-52;
}

/// On a board no stay is long, so each leap is one step.
class CellLeaps {
 public:
  explicit CellLeaps(const auto& stepper) : board_(&stepper.board()), walk_(stepper) {}

  Fate begin(const Start& start, auto& below) { return walk_.begin(start, below); }
  [[nodiscard]] State state() const { return board_->index_of(walk_.cell()); }
  Leap leap(const Reward& reward, auto& below) {
    const double earned = reward.of_place(state());
    return {.of_the_step = earned, .fate = walk_.step(below)};
  }

 private:
  const Board* board_;
  CellWalk walk_;
};

template <class S>
class RowLeaps {
 public:
  explicit RowLeaps(const S& stepper)
      : stepper_(&stepper), has_rates_(stepper.model().has_rates()) {}

  Fate begin(const Start& start, auto& below) {
    const auto starts = stepper_->starts(start);
    at_ = starts[start.is_uniform() ? below(static_cast<std::int64_t>(starts.size())) : 0];
    return stepper_->arrival(at_);
  }

  /// 0 if states have no numbers.
  [[nodiscard]] State state() const {
    if constexpr (ListingStepper<S>) return at_;
    return 0;
  }

  Leap leap(const Reward& reward, auto& below) {
    const auto fraction = [&] { return open_fraction(below); };
    const auto row = stepper_->row(at_, space_);
    const std::size_t size = row.to.size();
    const State from = place();
    const double earned = reward.of_place(from);
    Leap found;
    std::size_t loop = stepper_->self_loop(at_, row);
    double leaving = row.total;
    const double of_the_loop = loop < size ? reward.of_transition(from, from) : 0;
    // With rates, a loop that earns nothing changes nothing.
    if (loop < size && (has_rates_ ? of_the_loop != 0 : 2 * row.weights[loop] <= row.total))
      loop = size;
    if (loop < size) {
      leaving = row.leak;
      for (std::size_t i = 0; i < size; ++i) leaving += i != loop ? row.weights[i] : 0;
    }
    if (loop < size || has_rates_) {
      found.of_a_stay = earned + (has_rates_ ? 0 : of_the_loop);
      found.stays = HUGE_VAL;
      if (leaving == 0) return found;
      const double log = portable_log(fraction());
      found.stays =
          has_rates_ ? -log / leaving : std::floor(log / portable_log1p(-leaving / row.total));
    }
    const std::size_t next = successor_at(row, fraction() * leaving, loop);
    found.of_the_step = has_rates_ ? 0 : earned;
    found.fate = Fate::fails;
    if (next == size) return found;
    at_ = row.to[next];
    found.of_the_step += reward.of_transition(from, place());
    found.fate = stepper_->arrival(at_);
    return found;
  }

 private:
  [[nodiscard]] State place() const {
    if constexpr (ListingStepper<S>) return stepper_->original(at_);
    return 0;
  }

  const S* stepper_;
  bool has_rates_;
  S::Position at_{};
  S::RowSpace space_{};
};

/// A program's walker draws from its commands, and any other generator's from rows.
class GeneratorLeaps {
 public:
  explicit GeneratorLeaps(const GeneratorStepper& stepper)
      : program_(stepper.program()), by_rows_(stepper) {
    if (program_ != nullptr) composer_.emplace(*program_);
  }

  Fate begin(const Start& start, auto& below) {
    if (program_ == nullptr) return by_rows_.begin(start, below);
    at_ = program_->starts[start.is_fixed() ? start.state() : 0];
    unchanged_ = 0;
    return program_->in_state(at_.data(), [&] { return fate_of(program_->kind(at_.data())); });
  }
  [[nodiscard]] static State state() { return 0; }

  Leap leap(const Reward& reward, auto& below) {
    if (!composer_) return by_rows_.leap(reward, below);
    return program_->in_state(at_.data(), [&] {
      return by_commands(*composer_, reward, [&] { return open_fraction(below); });
    });
  }

  /// A leap for the probability for ever, which needs no time and no reward. It adds its moves to
  /// `moves`, and makes a few thousand at most.
  Leap dash(const Reward& reward, double& moves, auto& below) {
    ++moves;
    if (!composer_) return by_rows_.leap(reward, below);
    int* const at = at_.data();
    return program_->in_state(at, [&, &composer = *composer_]() -> Leap {
      int taken = 0;
      Leap found;
      for (; taken < 4096 && found.fate == Fate::goes_on; ++taken) {
        if (is_at_rest(composer)) return {HUGE_VAL};
        if (composer.draw(at, [&] { return open_fraction(below); }).total == 0 && is_stuck())
          return {HUGE_VAL};
        found.fate = arrive(composer);
      }
      moves += taken - 1;
      return found;
    });
  }

 private:
  /// A loop may be the state's only transition, which is looked into ever more seldom.
  bool is_at_rest(Composer& composer) const {
    return unchanged_ != 0 && (unchanged_ & (unchanged_ - 1)) == 0 &&
           composer.is_at_rest(at_.data());
  }
  /// Without a command, only a first step in place can end a walk.
  [[nodiscard]] bool is_stuck() const {
    return program_->has_rates || at_.back() != PrismProgram::kUnmoved;
  }

  [[gnu::always_inline]] Fate arrive(Composer& composer) {
    const Composer::Arrival arrival = composer.take(at_.data());
    unchanged_ = arrival.has_changed ? 0 : unchanged_ + 1;
    return fate_of(arrival.kind);
  }

  Leap by_commands(Composer& composer, const Reward& reward, const auto& fraction) {
    int* const at = at_.data();
    const bool has_rates = program_->has_rates;
    const auto earned = [&](const ExpressionPtr& part) {
      return part && !reward.is_time() ? part->real(at) : 0;
    };
    const double of_the_state = reward.is_time() ? 1 : earned(program_->state_reward);
    if (is_at_rest(composer)) return {HUGE_VAL, of_the_state};
    const Composer::Step step = composer.draw(at, fraction);
    if (step.total == 0 && is_stuck()) return {HUGE_VAL, of_the_state};
    Leap found{0, of_the_state, has_rates ? 0 : of_the_state};
    if (has_rates) found.stays = -portable_log(fraction()) / step.total;
    if (step.total > 0) found.of_the_step += earned(program_->action_rewards[step.action]);
    found.fate = arrive(composer);
    return found;
  }

  const PrismProgram* program_;
  RowLeaps<GeneratorStepper> by_rows_;
  std::optional<Composer> composer_;
  Valuation at_;
  /// The steps in a row that have changed no variable.
  std::uint64_t unchanged_ = 0;
};

template <class S>
using Leaps =
    std::conditional_t<std::same_as<typename S::Walk, CellWalk>, CellLeaps,
                       std::conditional_t<ListingStepper<S>, RowLeaps<S>, GeneratorLeaps>>;

}  // namespace knightwalk::sim_detail
