/// A board that goes as a chain, as the simulators see it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "knightwalk/sim/estimator.hpp"
#include "model/src/chains/as_chain.hpp"
#include "sim/src/chains/alias_rows.hpp"

namespace knightwalk::sim_detail {

class Transitions {
 public:
  /// Threads that ask for the same board at the same time share one.
  [[nodiscard]] static std::shared_ptr<const Transitions> of(const Board& board,
                                                             const Moves& moves);

  /// A rectangle is written out by code that the exact solvers do not share.
  Transitions(const Board& board, const Moves& moves);

  [[nodiscard]] const Chain& chain() const { return *as_chain_.chain(); }
  /// With a row for each state.
  [[nodiscard]] const Board& as_chain() const { return as_chain_; }
  [[nodiscard]] Fate fate(State state) const { return fates_[state]; }
  /// Whether a walk that still goes on counts, as it does for survival.
  [[nodiscard]] bool counts_going() const { return !chain().has_targets(); }
  [[nodiscard]] bool counts(State state) const {
    return fate(state) == Fate::succeeds || (fate(state) == Fate::goes_on && counts_going());
  }
  /// The states of which a walk from that start begins on any one.
  [[nodiscard]] std::span<const State> states_of(Start start, State& room) const;
  [[nodiscard]] double least_drawn_chance() const { return least_drawn_chance_; }
  /// They are made when they are first asked for.
  [[nodiscard]] const AliasRows& alias_rows() const;

 private:
  Board board_;
  Moves moves_;
  Board as_chain_;
  double least_drawn_chance_;
  std::vector<Fate> fates_;
  std::vector<State> not_lost_;
  mutable std::once_flag has_alias_rows_;
  mutable std::optional<AliasRows> alias_rows_;
};

using SharedTransitions = std::shared_ptr<const Transitions>;

/// Makes kernels that call `run(transitions, block, found)`, each on a copy of its own.
template <class Run>
[[nodiscard]] auto with_transitions(Run run) {
  return [run](const Board& board, const Moves& moves, const Machine& /*machine*/) -> Kernel {
    return [own = run, transitions = Transitions::of(board, moves)](
               const Block& block, BlockResult& found) mutable { own(*transitions, block, found); };
  };
}

}  // namespace knightwalk::sim_detail
