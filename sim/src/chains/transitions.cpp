#include "sim/src/chains/transitions.hpp"

#include "sim/src/single_step.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Blocked cells are lost states that are never entered: all moves that lose the piece go to one
/// more state after the cells.
Board written_out(const Board& board, const Moves& moves) {
  const auto gone = static_cast<State>(board.cells());
  std::vector<std::size_t> first{0};
  std::vector<State> to;
  std::vector<double> weights;
  std::vector<State> lost;
  for (State state = 0; state <= gone; ++state) {
    const Cell at{static_cast<int>(state) / board.cols(), static_cast<int>(state) % board.cols()};
    const bool is_open = is_open_cell(board, at);
    std::int64_t losing = moves.total_weight();
    for (std::size_t i = moves.list().size(); is_open && i-- > 0;) {
      const Move move = moves.list()[i];
      if (!is_open_cell(board, {at.row + move.rows, at.col + move.cols})) continue;
      to.push_back(state + move.rows * board.cols() + move.cols);
      weights.push_back(move.weight);
      losing -= move.weight;
    }
    if (!is_open) lost.push_back(state);
    if (losing > 0) {
      to.push_back(gone);
      weights.push_back(static_cast<double>(losing));
    }
    first.push_back(to.size());
  }
  std::vector<State> targets;
  for (const Cell cell : board.targets()) targets.push_back(cell.row * board.cols() + cell.col);
  return Board::of(Chain(first, to, weights, RowSum::any).with_ends(lost, targets));
}

Fate fate_of(const Chain& chain, State state) {
  if (chain.kind(state) != StateKind::open)
    return chain.kind(state) == StateKind::target ? Fate::succeeds : Fate::fails;
  const Chain::Row row = chain.row(state);
  if (row.leak > 0 || row.to.size() > 1 || row.to.front() != state) return Fate::goes_on;
  // It stays there for ever.
  return chain.has_targets() ? Fate::fails : Fate::succeeds;
}

}  // namespace

SharedTransitions Transitions::of(const Board& board, const Moves& moves) {
  static std::mutex mutex;
  static std::weak_ptr<const Transitions> last;
  const std::scoped_lock lock(mutex);
  SharedTransitions found = last.lock();
  if (!found || found->board_ != board || found->moves_ != moves)
    last = found = std::make_shared<const Transitions>(board, moves);
  return found;
}

Transitions::Transitions(const Board& board, const Moves& moves)
    : board_(board),
      moves_(moves),
      as_chain_(board.chain() != nullptr ? board : written_out(board, moves)),
      least_drawn_chance_(model_detail::ChainSize(board, moves).least_drawn_chance()) {
  fates_.reserve(chain().states());
  not_lost_.reserve(chain().states_not_lost());
  for (State state = 0; state < chain().states(); ++state) {
    fates_.push_back(fate_of(chain(), state));
    if (chain().kind(state) != StateKind::lost) not_lost_.push_back(state);
  }
}

std::span<const State> Transitions::states_of(Start start, State& room) const {
  if (start.is_uniform()) return not_lost_;
  room = model_detail::state_of(board_, start);
  return {&room, 1};
}

const AliasRows& Transitions::alias_rows() const {
  std::call_once(has_alias_rows_, [&] { alias_rows_.emplace(chain(), fates_); });
  return alias_rows_.value();
}

}  // namespace knightwalk::sim_detail
