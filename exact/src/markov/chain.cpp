#include "exact/src/markov/chain.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "exact/src/window.hpp"

namespace knightwalk::exact_detail {
namespace {

template <class Visit>
void for_each_landing(const Batch& batch, Cell from, Visit visit) {
  for (const Move& move : batch.moves.list()) {
    const Cell to{from.row + move.rows, from.col + move.cols};
    if (whole(batch.board).contains(to) && !batch.board.is_blocked(to)) visit(to, move.weight);
  }
}

std::vector<Cell> reached_cells(const Batch& batch, const Symmetry& symmetry, std::int64_t steps) {
  std::vector<Cell> cells;
  std::unordered_set<int> seen;
  const auto reach = [&](Cell cell) {
    cell = symmetry.representative(cell);
    if (seen.insert(cell.row * batch.board.cols() + cell.col).second) cells.push_back(cell);
  };
  for (const Start start : batch.starts) {
    if (start.is_uniform()) {
      for_each_open_cell(batch.board, whole(batch.board), reach);
    } else {
      reach(start.cell());
    }
  }
  for (std::size_t next = 0; next < cells.size() && steps > 0; --steps) {
    for (const std::size_t end = cells.size(); next < end; ++next) {
      for_each_landing(batch, cells[next], [&](Cell to, int /*weight*/) { reach(to); });
    }
  }
  return cells;
}

}  // namespace

MoveGraph MoveGraph::part(std::span<const int> kept) const {
  MoveGraph part{std::vector<std::vector<Edge>>(kept.size()), total_weight};
  for (std::size_t state = 0; state < kept.size(); ++state) {
    for (const Edge edge : edges[kept[state]]) {
      const auto place = std::lower_bound(kept.begin(), kept.end(), edge.to);
      if (place == kept.end() || *place != edge.to) continue;
      part.edges[state].push_back({static_cast<int>(place - kept.begin()), edge.weight});
    }
  }
  return part;
}

BoardChain::BoardChain(const Batch& batch, std::int64_t steps)
    : by_columns_(batch.board.cols() > batch.board.rows()),
      symmetry_(batch.board, batch.moves),
      cells_(reached_cells(batch, symmetry_, steps)),
      chain_{std::vector<std::vector<MoveGraph::Edge>>(cells_.size()), batch.moves.total_weight()} {
  std::sort(cells_.begin(), cells_.end(), [this](Cell a, Cell b) { return is_before(a, b); });
  for (std::size_t state = 0; state < cells_.size(); ++state) {
    for_each_landing(batch, cells_[state], [&](Cell to, int weight) {
      if (const int next = state_of(to); next >= 0) chain_.edges[state].push_back({next, weight});
    });
  }
}

bool BoardChain::is_before(Cell a, Cell b) const {
  return by_columns_ ? std::tie(a.col, a.row) < std::tie(b.col, b.row) : a < b;
}

int BoardChain::state_of(Cell cell) const {
  cell = symmetry_.representative(cell);
  const auto place = std::lower_bound(cells_.begin(), cells_.end(), cell,
                                      [this](Cell a, Cell b) { return is_before(a, b); });
  return place != cells_.end() && *place == cell ? static_cast<int>(place - cells_.begin()) : -1;
}

double crossing_steps(const Board& board, const Moves& moves) {
  const auto on_axis = [&](double side, int Move::*offset) {
    double squares = 0;
    for (const Move& move : moves.list())
      squares += 1.0 * move.weight * (move.*offset) * (move.*offset);
    return squares == 0 ? 0 : side * side * static_cast<double>(moves.total_weight()) / squares;
  };
  return 1 + std::max(on_axis(board.rows(), &Move::rows), on_axis(board.cols(), &Move::cols));
}

}  // namespace knightwalk::exact_detail
