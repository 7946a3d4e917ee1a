#include "exact/src/rectangle/move_graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "exact/src/chain/components.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::exact_detail {
namespace {

template <class Visit>
void for_each_landing(const BoardBatch& batch, Cell from, Visit visit) {
  for (const Move& move : batch.moves.list()) {
    const Cell to{from.row + move.rows, from.col + move.cols};
    if (whole(batch.board).contains(to) && !batch.board.is_blocked(to)) visit(to, move.weight);
  }
}

std::vector<Cell> reached_cells(const BoardBatch& batch, const Symmetry& symmetry) {
  std::vector<Cell> cells;
  std::unordered_set<int> seen;
  const auto reach = [&](Cell cell) {
    cell = symmetry.representative(cell);
    if (seen.insert(cell.row * batch.board.cols() + cell.col).second) cells.push_back(cell);
  };
  for (const Start& start : batch.starts) {
    if (start.is_uniform()) {
      for_each_open_cell(batch.board, whole(batch.board), reach);
    } else {
      reach(start.cell());
    }
  }
  std::int64_t steps = batch.steps.last();
  for (std::size_t next = 0; next < cells.size() && steps > 0; --steps) {
    for (const std::size_t end = cells.size(); next < end; ++next) {
      for_each_landing(batch, cells[next], [&](Cell to, int /*weight*/) { reach(to); });
    }
  }
  return cells;
}

Groups strong_groups(const MoveGraph& chain, bool goes_both_ways) {
  std::vector<std::vector<std::uint32_t>> successors(chain.states());
  for (std::size_t state = 0; state < chain.states(); ++state) {
    for (const MoveGraph::Edge edge : chain.edges[state]) {
      successors[state].push_back(edge.to);
      if (goes_both_ways) successors[edge.to].push_back(state);
    }
  }
  const Components found(std::vector(chain.states(), true),
                         [&](std::uint32_t state) { return std::span(successors[state]); });
  Groups groups(found.sizes.size());
  for (int state = 0; state < std::ssize(found.of); ++state)
    groups[found.of[state]].push_back(state);
  return groups;
}

/// The greatest common divisor of the lengths of a class's cycles; 0 if it has none.
std::int64_t period_of(const MoveGraph& one_class) {
  std::vector<int> depth(one_class.states(), -1);
  std::vector<int> queue{0};
  depth[0] = 0;
  int period = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int state = queue[next];
    for (const MoveGraph::Edge edge : one_class.edges[state]) {
      if (depth[edge.to] < 0) {
        depth[edge.to] = depth[state] + 1;
        queue.push_back(edge.to);
      }
      period = std::gcd(period, depth[state] + 1 - depth[edge.to]);
    }
  }
  return period;
}

}  // namespace

Listing folded_listing(const BoardBatch& batch) {
  const Symmetry symmetry(batch.board, batch.moves);
  const auto is_before = [by_columns = batch.board.cols() > batch.board.rows()](Cell a, Cell b) {
    return by_columns ? std::tie(a.col, a.row) < std::tie(b.col, b.row) : a < b;
  };
  std::vector<Cell> cells = reached_cells(batch, symmetry);
  std::sort(cells.begin(), cells.end(), is_before);
  const auto lost = static_cast<State>(cells.size());
  const auto state_of = [=](const Start& start) {
    const Cell cell = symmetry.representative(start.cell());
    const auto place = std::lower_bound(cells.begin(), cells.end(), cell, is_before);
    return place != cells.end() && *place == cell ? static_cast<State>(place - cells.begin())
                                                  : lost;
  };
  ChainBuilder builder;
  std::vector<std::uint8_t> images(lost + 1);
  for (State state = 0; state < lost; ++state) {
    images[state] = symmetry.images(cells[state]);
    std::map<State, double> row{{lost, static_cast<double>(batch.moves.total_weight())}};
    for_each_landing(batch, cells[state], [&](Cell to, int weight) {
      row[state_of(to)] += weight;
      row[lost] -= weight;
    });
    for (const auto& entry : row) builder.add(state, entry.first, entry.second);
  }
  builder.add(lost, lost, 1.0);
  return {Chain(std::move(builder).finish(lost + 1)).with_ends({lost}), state_of, std::move(images),
          static_cast<State>(batch.board.open_cells())};
}

MoveGraph MoveGraph::of(const Chain& chain) {
  const State lost = chain.states() - 1;
  MoveGraph graph{std::vector<std::vector<Edge>>(lost),
                  static_cast<std::int64_t>(chain.row(0).total)};
  for (State state = 0; state < lost; ++state) {
    ChainGraph::Row{state, chain.row(state)}.for_each([&](State to, double weight) {
      if (to != lost)
        graph.edges[state].push_back({static_cast<int>(to), static_cast<int>(weight)});
    });
  }
  return graph;
}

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

Groups classes_of(const MoveGraph& chain) { return strong_groups(chain, false); }

Groups components_of(const MoveGraph& chain) { return strong_groups(chain, true); }

std::int64_t common_period(const MoveGraph& chain) {
  std::int64_t common = 1;
  for (const std::vector<int>& states : classes_of(chain)) {
    const std::int64_t period = std::max<std::int64_t>(1, period_of(chain.part(states)));
    const std::int64_t factor = period / std::gcd(common, period);
    if (factor > kMaxSteps / common) return kMaxSteps;
    common *= factor;
  }
  return common;
}

bool can_retrace(const Moves& moves) {
  const auto list = moves.list();
  // The list is sorted, so each move's opposite is as far from the other end.
  return std::equal(list.begin(), list.end(), list.rbegin(), [](const Move& a, const Move& b) {
    return a.rows == -b.rows && a.cols == -b.cols;
  });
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
