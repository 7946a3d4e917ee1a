#include "exact/src/sparse/methods.hpp"
#include "exact/src/window.hpp"
#include "model/src/chains/as_chain.hpp"

namespace knightwalk::exact_detail {

Chain chain_of(const Batch& batch) {
  const Board& board = batch.board;
  if (board.chain() != nullptr) return *board.chain();
  const auto outside = static_cast<State>(board.cells());
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  std::vector<double> weights;
  std::vector<State> lost{outside};
  const auto add = [&](State next, double weight) {
    to.push_back(next);
    weights.push_back(weight);
  };
  for (State state = 0; state < outside; ++state) {
    const Cell from{static_cast<int>(state) / board.cols(), static_cast<int>(state) % board.cols()};
    if (board.is_blocked(from)) lost.push_back(state);
    double leaving = 0;
    // Backwards, the moves land in reading order.
    for (auto move = batch.moves.list().rbegin(); move != batch.moves.list().rend(); ++move) {
      const Cell cell{from.row + move->rows, from.col + move->cols};
      if (whole(board).contains(cell)) {
        add(model_detail::state_of(board, cell), move->weight);
      } else {
        leaving += move->weight;
      }
    }
    if (leaving > 0) add(outside, leaving);
    first.push_back(to.size());
  }
  add(outside, 1);
  first.push_back(to.size());
  std::vector<State> targets;
  for (const Cell cell : board.targets()) targets.push_back(model_detail::state_of(board, cell));
  return Chain(first, to, weights, RowSum::any)
      .with_ends(lost, board.has_targets() ? std::optional(targets) : std::nullopt);
}

}  // namespace knightwalk::exact_detail
