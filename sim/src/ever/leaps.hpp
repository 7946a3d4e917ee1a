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
    const auto fraction = [&] {
      return (static_cast<double>(below(std::int64_t{1} << 52)) + 0.5) * 0x1p-52;
    };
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

template <class S>
using Leaps = std::conditional_t<std::same_as<typename S::Walk, CellWalk>, CellLeaps, RowLeaps<S>>;

}  // namespace knightwalk::sim_detail
