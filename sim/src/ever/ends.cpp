#include "sim/src/ever/ends.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "knightwalk/model/kinds.hpp"
#include "sim/src/ever/network.hpp"

namespace knightwalk::sim_detail {

// By optional stopping on one axis whose edges lose the walk, for its place or the square of that.
// Holes, hazards and targets can only shorten a walk, but a move that is held back changes it.
double longest_mean_length(const Model& model) {
  const BoardModel* const place = model.geometry();
  if (place == nullptr) return HUGE_VAL;
  const Lattice& rules = place->board.lattice();
  const std::array edges{rules.edges.rows, rules.edges.cols, rules.edges.layers};
  const auto is_free = [](Boundary rule) {
    return rule == Boundary::lose || rule == Boundary::wrap;
  };
  if (rules.conductances || !std::ranges::all_of(edges, is_free) ||
      (rules.walls != Boundary::lose && place->board.has_blocked_cells()))
    return HUGE_VAL;
  const std::array offsets{&Move::rows, &Move::cols, &Move::layers};
  const auto all = static_cast<double>(place->moves.total_weight());
  double least = HUGE_VAL;
  for (std::size_t axis = 0; axis < edges.size(); ++axis) {
    double drift = 0;
    double spread = 0;
    double longest = 0;
    for (const Move& move : place->moves.list()) {
      const double offset = move.*offsets[axis];
      drift += move.weight * offset;
      spread += move.weight * offset * offset;
      longest = std::max(longest, std::abs(offset));
    }
    if (edges[axis] != Boundary::lose || spread == 0) continue;
    const double span = (model.extent()[axis] - 1) / (drift == 0 ? 2.0 : 1.0) + longest;
    least = std::min(least, span * span * all / spread);
    if (drift != 0) least = std::min(least, span * all / std::abs(drift));
  }
  return least;
}

TrapSearch::TrapSearch(const Model& model, bool is_listed) {
  const bool must_end = std::isfinite(longest_mean_length(model));
  if (!is_listed || must_end || model.size().transitions > kMostTransitions) return;
  const Network network(model, {}, {.is_whole = true});
  const Prospects prospects(network);
  may_last_ = prospects.may_last();
  is_settled_ = prospects.trapped();
  for (State state = 0; state < network.states(); ++state) {
    const auto row = network.row(state);
    const bool absorbs = row.size() == 1 && network.to[row.front()] == state;
    if (is_settled_[state] && (!absorbs || model.geometry() != nullptr)) holds_crowds_ = true;
  }
  if (!model.has_targets()) return;
  is_settled_ =
      prospects.reaching([&](State state) { return network.fates[state] == Fate::succeeds; });
  is_settled_.flip();
}

}  // namespace knightwalk::sim_detail
