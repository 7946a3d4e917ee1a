/// One walker at a time: slow, and plainly right.
#pragma once

#include "sim/src/chains/transitions.hpp"
#include "sim/src/single_step.hpp"

namespace knightwalk::sim_detail {

template <class Engine>
class SingleWalk {
 public:
  SingleWalk(const Transitions& transitions, Start start, Engine& engine)
      : chain_(&transitions.chain()), engine_(&engine) {
    const std::span<const State> states = transitions.states_of(start, at_);
    at_ = states[draw_below(std::ssize(states), engine)];
  }

  /// Goes on to that step. Returns whether it has survived, or has reached a target.
  bool counts_after(std::int64_t steps) {
    for (; step_ < steps && kind() == StateKind::open; ++step_) take_one_step();
    return kind() == (chain_->has_targets() ? StateKind::target : StateKind::open);
  }

 private:
  [[nodiscard]] StateKind kind() const { return has_leaked_ ? StateKind::lost : chain_->kind(at_); }

  void take_one_step() {
    const Chain::Row row = chain_->row(at_);
    double draw =
        static_cast<double>(draw_below(std::int64_t{1} << 53, *engine_)) * 0x1p-53 * row.total;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      at_ = row.to[i];
      draw -= row.weights[i];
      if (draw < 0) return;
    }
    has_leaked_ = row.leak > 0;
  }

  const Chain* chain_;
  Engine* engine_;
  State at_ = 0;
  bool has_leaked_ = false;
  std::int64_t step_ = 0;
};

}  // namespace knightwalk::sim_detail
