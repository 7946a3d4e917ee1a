/// One walker at a time: slow, and plainly right.
#pragma once

#include "knightwalk/model/problem.hpp"
#include "sim/src/chains/transitions.hpp"

namespace knightwalk::sim_detail {

/// It walks a chain by its rows, and a lattice cell by cell.
template <class Engine>
class SingleWalk {
 public:
  SingleWalk(const Transitions& transitions, Start start, Engine& engine)
      : transitions_(&transitions),
        engine_(&engine),
        at_(first_cell(transitions, start, engine)),
        fate_(transitions.fate(transitions.board().index_of(at_))) {}

  /// Goes on to that step. Returns whether it has survived, or has reached a target.
  bool counts_after(std::int64_t steps) {
    const Chain* const chain = transitions_->board().chain();
    for (; step_ < steps && fate_ == Fate::goes_on; ++step_)
      fate_ = chain != nullptr ? step_on(*chain) : step_on(transitions_->board());
    return fate_ == Fate::succeeds || (fate_ == Fate::goes_on && transitions_->counts_going());
  }

 private:
  static Cell first_cell(const Transitions& transitions, Start start, Engine& engine) {
    State room = 0;
    const std::span<const State> states = transitions.states_of(start, room);
    return transitions.board().cell_at(states[draw_below(std::ssize(states), engine)]);
  }

  Fate step_on(const Chain& chain) {
    const Chain::Row row = chain.row(at_.row);
    double draw =
        static_cast<double>(draw_below(std::int64_t{1} << 53, *engine_)) * 0x1p-53 * row.total;
    for (std::size_t i = 0; i < row.to.size() && draw >= 0; ++i) {
      at_.row = static_cast<int>(row.to[i]);
      draw -= row.weights[i];
    }
    return draw >= 0 && row.leak > 0 ? Fate::fails : transitions_->fate(at_.row);
  }

  Fate step_on(const Board& board) {
    const auto below = [&](std::int64_t count) { return draw_below(count, *engine_); };
    return move_on_lattice(board, transitions_->moves(), at_, below)
               ? fate_on_arrival(board, at_, below)
               : Fate::fails;
  }

  const Transitions* transitions_;
  Engine* engine_;
  Cell at_;
  Fate fate_;
  std::int64_t step_ = 0;
};

}  // namespace knightwalk::sim_detail
