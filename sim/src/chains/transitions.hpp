/// A chain or a lattice, as the simulators see it.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "knightwalk/model/problem.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "sim/src/chains/alias_rows.hpp"
#include "sim/src/lattice/lattice_walkers.hpp"

namespace knightwalk::sim_detail {

class Transitions {
 public:
  /// Threads that ask for the same board at the same time share one.
  [[nodiscard]] static std::shared_ptr<const Transitions> of(const Board& board,
                                                             const Moves& moves);

  /// Where a lattice's row is worked out. Each thread needs its own.
  struct RowSpace {
    std::vector<State> to;
    std::vector<double> weights;
  };

  /// A lattice has a state for each cell, and a last one for the lost. It must not have layouts.
  Transitions(Board board, Moves moves);

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const Moves& moves() const { return moves_; }
  [[nodiscard]] State states() const { return static_cast<State>(fates_.size()); }
  /// Of a state that goes on. It lasts until `space` is used again.
  [[nodiscard]] Chain::Row row(State state, RowSpace& space) const {
    return board_.chain() != nullptr ? board_.chain()->row(state) : lattice_row(state, space);
  }
  [[nodiscard]] Fate fate(State state) const { return fates_[state]; }
  /// Whether a walk that still goes on counts, as it does for survival.
  [[nodiscard]] bool counts_going() const { return !board_.has_targets(); }
  [[nodiscard]] bool counts(State state) const {
    return fate(state) == Fate::succeeds || (fate(state) == Fate::goes_on && counts_going());
  }
  /// The states of which a walk from that start begins on any one.
  [[nodiscard]] std::span<const State> states_of(Start start, State& room) const;
  [[nodiscard]] double least_drawn_chance() const { return least_drawn_chance_; }
  /// These are made when they are first asked for. The second is only for a lattice.
  [[nodiscard]] const AliasRows& alias_rows() const;
  [[nodiscard]] const LatticeWalkers& lattice_walkers() const;

 private:
  template <class Value>
  class Lazy {
   public:
    template <class Make>
    const Value& get(Make make) const {
      std::call_once(is_made_, [&] { value_ = std::make_unique<const Value>(make()); });
      return *value_;
    }

   private:
    mutable std::once_flag is_made_;
    mutable std::unique_ptr<const Value> value_;
  };

  [[nodiscard]] Chain::Row lattice_row(State state, RowSpace& space) const;

  Board board_;
  Moves moves_;
  double least_drawn_chance_;
  std::vector<Fate> fates_;
  Lazy<std::vector<State>> not_lost_;
  Lazy<AliasRows> alias_rows_;
  Lazy<LatticeWalkers> lattice_walkers_;
};

using SharedTransitions = std::shared_ptr<const Transitions>;

/// Makes kernels that call `run(transitions, block, found)`, each on a copy of its own.
template <class Run>
[[nodiscard]] auto with_transitions(Run run) {
  return [run = std::move(run)](const Board& board, const Moves& moves,
                                const Machine& /*machine*/) -> Kernel {
    return [own = run, transitions = Transitions::of(board, moves)](
               const Block& block, BlockResult& found) mutable { own(*transitions, block, found); };
  };
}

}  // namespace knightwalk::sim_detail
