/// A model's transitions, for the recurrences that need no kernel. Each graph has these functions:
///
///   first_values(one, zero)        for each state, whether a walk that stands there counts
///   state_of(start)                for a start that is not uniform
///   index_of(row)                  the number of its state or cell in the model
///   sum(term), uniform_starts()    over the states that the uniform start picks from
///   for_each_row(depth, threads, visit)
///                                  the open states, or at least those within `depth` of a start
///
/// A row has its `state` and its total() weight. Its for_each(visit) calls `visit(state, weight)`
/// for each transition, and returns the chance of being lost without one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "exact/src/long_float.hpp"
#include "exact/src/rectangle/geometry.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/sums.hpp"
#include "knightwalk/base/threads.hpp"

namespace knightwalk::exact_detail {

/// The weights of a listing whose doubles are only the nearest to them. `to` is the state's row.
class UnroundedWeights {  // NOLINT(*-special-member-functions)
 public:
  virtual ~UnroundedWeights() = default;
  virtual void weights(State from, std::span<const State> to, LongVector& found) const = 0;
  virtual void weights(State from, std::span<const State> to,
                       std::vector<mpq_class>& found) const = 0;
};

/// A model's states, written out as a chain.
struct Listing {
  Chain chain;
  /// For a start that is not uniform.
  std::function<State(const Start&)> state_of = [](const Start& start) { return start.state(); };
  /// How many cells each state stands for, if the board is folded.
  std::vector<std::uint8_t> images{};
  State uniform_starts = chain.states_not_lost();
  /// For a first return, a walk from each of these targets begins on an open twin. The twins are
  /// the last states, in this order.
  std::vector<State> twinned{};
  /// A state's cell or number, as Model::place_text() takes it. Nothing for one that only gathers
  /// the lost walks. Null if the states are folded, or have no names.
  std::function<std::optional<Cell>(State)> place_of{};
  /// Null if the model knows the names of those places.
  std::function<std::string(Cell)> place_text{};
  /// Null if the chain has its weights as they were written.
  std::shared_ptr<const UnroundedWeights> unrounded{};

  [[nodiscard]] State first_twin() const {
    return chain.states() - static_cast<State>(twinned.size());
  }

  /// The state itself, or the target whose twin it is.
  [[nodiscard]] State original(State state) const {
    return state < first_twin() ? state : twinned[state - first_twin()];
  }

  /// How many of the uniform start's places the state stands for.
  [[nodiscard]] int places(State state) const {
    if (!images.empty()) return images[state];
    const StateKind kind = chain.kind(state);
    return kind == StateKind::open || (kind == StateKind::target && twinned.empty()) ? 1 : 0;
  }

  /// Calls `visit(state, places)` for each state on which a walk from a fixed or uniform start may
  /// begin, and returns the sum of those places.
  template <class Visit>
  State for_each_first(const Start& start, Visit visit) const {  // NOLINT(*-nodiscard)
    if (!start.is_uniform()) visit(state_of(start), 1);
    for (State state = 0; start.is_uniform() && state < chain.states(); ++state) {
      if (places(state) > 0) visit(state, places(state));
    }
    return start.is_uniform() ? uniform_starts : 1;
  }
};

/// Survival begins with 1 on the open states, and reaching with 1 on the targets. So neither is
/// ever computed as 1 less the other.
[[nodiscard]] inline bool begins_at_one(const Chain& chain, State state) {
  return chain.kind(state) == (chain.has_targets() ? StateKind::target : StateKind::open);
}

class ChainGraph {
 public:
  struct Row {
    State state = 0;
    Chain::Row transitions{};

    [[nodiscard]] double total() const { return transitions.total; }
    template <class Visit>
    double for_each(Visit visit) const {  // NOLINT(*-nodiscard)
      for (std::size_t i = 0; i < transitions.to.size(); ++i)
        visit(transitions.to[i], transitions.weights[i]);
      return transitions.leak;
    }
  };

  /// The listing must not be folded.
  explicit ChainGraph(Listing listing) : listing_(std::move(listing)) {}

  [[nodiscard]] const Listing& listing() const { return listing_; }
  [[nodiscard]] const Chain& chain() const { return listing_.chain; }
  [[nodiscard]] std::size_t index_of(const Row& row) const { return listing_.original(row.state); }
  [[nodiscard]] State state_of(const Start& start) const { return listing_.state_of(start); }
  [[nodiscard]] std::int64_t uniform_starts() const { return listing_.uniform_starts; }

  template <class Value>
  [[nodiscard]] std::vector<Value> first_values(const Value& one, const Value& zero) const {
    std::vector<Value> values(chain().states(), zero);
    for (State state = 0; state < values.size(); ++state) {
      if (begins_at_one(chain(), state)) values[state] = one;
    }
    return values;
  }

  template <class Term>
  [[nodiscard]] auto sum(Term term) const {
    return pairwise_sum(0, chain().states(), [&](State state) {
      return listing_.places(state) == 0 ? decltype(term(state))() : term(state);
    });
  }

  template <class Visit>
  void for_each_row(std::int64_t /*depth*/, int threads, Visit visit) const {
    parallel_for(chain().states(), 2048, threads, [&](std::size_t first, std::size_t end) {
      for (State state = first; state < end; ++state) {
        if (chain().kind(state) == StateKind::open) visit(Row{state, chain().row(state)});
      }
    });
  }

 private:
  Listing listing_;
};

/// A state for each cell of the window that holds a batch's walks. A blocked cell is a lost state.
class RectangleGraph {
 public:
  struct Row {
    std::size_t state;
    Cell cell;
    Window window;
    std::span<const Move> moves;
    double total_weight;

    [[nodiscard]] double total() const { return total_weight; }
    template <class Visit>
    double for_each(Visit visit) const {  // NOLINT(*-nodiscard)
      int lost = 0;
      for (const Move& move : moves) {
        const Cell to{cell.row + move.rows, cell.col + move.cols};
        if (window.contains(to)) {
          visit(window.index_of(to), move.weight);
        } else {
          lost += move.weight;
        }
      }
      return lost / total_weight;
    }
  };

  explicit RectangleGraph(const BoardBatch& batch)
      : board_(batch.board),
        moves_(batch.moves),
        starts_(around_starts(batch, Symmetry(board_))),
        window_(within_reach(batch)) {}

  [[nodiscard]] std::size_t state_of(const Start& start) const {
    return window_.index_of(start.cell());
  }
  [[nodiscard]] std::int64_t uniform_starts() const { return board_.open_cells(); }
  [[nodiscard]] std::size_t index_of(const Row& row) const { return board_.index_of(row.cell); }
  [[nodiscard]] std::int64_t denominator() const { return moves_.total_weight(); }

  template <class Value>
  [[nodiscard]] std::vector<Value> first_values(const Value& one, const Value& zero) const {
    std::vector<Value> values(window_.cells(), zero);
    for_each_open_cell(board_, window_, [&](Cell cell) { values[window_.index_of(cell)] = one; });
    return values;
  }

  template <class Term>
  [[nodiscard]] auto sum(Term term) const {
    return sum_over_cells(board_, window_, [&](Cell cell) { return term(window_.index_of(cell)); });
  }

  template <class Visit>
  void for_each_row(std::int64_t depth, int threads, Visit visit) const {
    const Window needed = within_reach(board_, starts_, offsets_of(moves_), depth);
    const auto some_rows = [&](std::size_t first, std::size_t end) {
      Window band = needed;
      band.first.row = needed.first.row + static_cast<int>(first);
      band.last.row = needed.first.row + static_cast<int>(end) - 1;
      for_each_open_cell(board_, band, [&](Cell cell) {
        visit(Row{window_.index_of(cell), cell, window_, moves_.list(),
                  static_cast<double>(denominator())});
      });
    };
    parallel_for(needed.rows(), 1 + 1024 / needed.cols(), threads, some_rows);
  }

 private:
  Board board_;
  Moves moves_;
  Window starts_;
  Window window_;
};

/// The probability from a start, given that from each state.
template <class Graph, class ValueAt>
[[nodiscard]] Probability mean_from(const Graph& graph, const Start& start, ValueAt value_at) {
  if (!start.is_uniform()) return value_at(graph.state_of(start));
  return graph.sum(value_at) / static_cast<double>(graph.uniform_starts());
}

}  // namespace knightwalk::exact_detail
