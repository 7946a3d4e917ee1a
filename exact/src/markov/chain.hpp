/// The absorbing Markov chain of a board and a piece.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exact/src/symmetry.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::exact_detail {

/// The weight that a state's edges lack of the total is that of being lost.
struct MoveGraph {
  struct Edge {
    int to;
    int weight;
  };
  std::vector<std::vector<Edge>> edges;
  std::int64_t total_weight = 1;

  [[nodiscard]] std::size_t states() const { return edges.size(); }
  /// Only the given states, which must ascend, numbered by their places. Edges to others are lost.
  [[nodiscard]] MoveGraph part(std::span<const int> kept) const;
};

/// A state for each representative that the batch's starts reach within `steps`. States are
/// numbered across the board's shorter side, so edges are short.
class BoardChain {
 public:
  BoardChain(const Batch& batch, std::int64_t steps);

  [[nodiscard]] const MoveGraph& chain() const { return chain_; }
  /// -1 if the cell was not reached.
  [[nodiscard]] int state_of(Cell cell) const;
  /// How many cells a state stands for.
  [[nodiscard]] int images(int state) const { return symmetry_.images(cells_[state]); }

 private:
  [[nodiscard]] bool is_before(Cell a, Cell b) const;

  bool by_columns_;
  Symmetry symmetry_;
  std::vector<Cell> cells_;
  MoveGraph chain_;
};

/// About how many steps a walk takes to cross the board and forget its start.
[[nodiscard]] double crossing_steps(const Board& board, const Moves& moves);

}  // namespace knightwalk::exact_detail
