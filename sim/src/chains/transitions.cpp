#include "sim/src/chains/transitions.hpp"

#include <algorithm>

namespace knightwalk::sim_detail {
namespace {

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

Transitions::Transitions(Board board, Moves moves)
    : board_(std::move(board)),
      moves_(std::move(moves)),
      least_drawn_chance_(ChainSize(board_, moves_).least_drawn_chance()) {
  if (const Chain* const chain = board_.chain()) {
    fates_.reserve(chain->states());
    for (State state = 0; state < chain->states(); ++state)
      fates_.push_back(fate_of(*chain, state));
    return;
  }
  fates_.assign(board_.cells() + 1, Fate::goes_on);
  fates_.back() = Fate::fails;
  for (std::int64_t cell = 0; board_.has_blocked_cells() && cell < board_.cells(); ++cell) {
    if (board_.is_blocked_at(cell)) fates_[cell] = Fate::fails;
  }
  for (const Cell target : board_.targets()) fates_[board_.index_of(target)] = Fate::succeeds;
}

Chain::Row Transitions::lattice_row(State state, RowSpace& space) const {
  space.to.clear();
  space.weights.clear();
  double lost = 0;
  const auto add = [&](State to, double weight) {
    if (weight == 0) return;
    auto place = std::find(space.to.begin(), space.to.end(), to) - space.to.begin();
    if (place == std::ssize(space.to)) {
      space.to.push_back(to);
      space.weights.push_back(0);
    }
    space.weights[place] += weight;
    for (; place > 0 && space.to[place - 1] > to; --place) {
      std::swap(space.to[place - 1], space.to[place]);
      std::swap(space.weights[place - 1], space.weights[place]);
    }
  };
  const auto arrive = [&](Cell at, double weight) {
    const auto to = static_cast<State>(board_.index_of(at));
    for (const auto& hazards : board_.hazards()) {
      if (fates_[to] == Fate::succeeds) break;
      lost += weight * hazards->at(to).chance();
      weight *= hazards->at(to).complement();
    }
    add(to, weight);
  };
  const Cell from = board_.cell_at(state);
  // Backwards, most moves land in reading order.
  for (std::size_t i = moves_.list().size(); i-- > 0;) {
    const Move& move = moves_.list()[i];
    Cell at = from;
    const MoveResult result = try_move(board_, at, move);
    if (result == MoveResult::taken) arrive(at, move.weight);
    if (result == MoveResult::loses) lost += move.weight;
  }
  if (space.to.empty() && lost == 0) arrive(from, 1);
  add(states() - 1, lost);
  double total = 0;
  for (const double weight : space.weights) total += weight;
  return {space.to, space.weights, total, 0};
}

std::span<const State> Transitions::states_of(Start start, State& room) const {
  if (!start.is_uniform()) {
    room = state_of(board_, start);
    return {&room, 1};
  }
  return not_lost_.get([&] {
    const Chain* const chain = board_.chain();
    std::vector<State> open;
    for (State state = 0; state < states(); ++state) {
      if (chain != nullptr ? chain->kind(state) != StateKind::lost : fate(state) != Fate::fails)
        open.push_back(state);
    }
    return open;
  });
}

const AliasRows& Transitions::alias_rows() const {
  return alias_rows_.get([&] {
    if (board_.chain() != nullptr) return AliasRows(*board_.chain(), fates_);
    std::vector<std::size_t> first{0};
    RowSpace all;
    RowSpace space;
    for (State state = 0; state < states(); ++state) {
      const double whole = 1;
      const Chain::Row own = fate(state) == Fate::goes_on
                                 ? lattice_row(state, space)
                                 : Chain::Row{{&state, 1}, {&whole, 1}, 1, 0};
      for (std::size_t i = 0; i < own.to.size(); ++i) {
        all.to.push_back(own.to[i]);
        all.weights.push_back(own.weights[i]);
      }
      first.push_back(all.to.size());
    }
    return AliasRows(Chain(first, all.to, all.weights, Entries::counts), fates_);
  });
}

const LatticeWalkers& Transitions::lattice_walkers() const {
  return lattice_walkers_.get([&] { return LatticeWalkers(board_, moves_); });
}

}  // namespace knightwalk::sim_detail
