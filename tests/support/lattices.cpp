#include "support/lattices.hpp"

#include <random>

namespace knightwalk::test {

std::vector<LatticeKind> lattice_kinds() {
  std::vector<LatticeKind> kinds;
  for (const auto& edges : kEdgeRules) {
    for (const auto& walls : kWallRules) {
      for (int rest = 0; rest < 8; ++rest)
        kinds.push_back({2 + rest % 2, edges.value, walls.value, rest / 2 % 2 == 1, rest >= 4});
    }
  }
  const auto add = [&](int dimensions, Edges edges) {
    const std::size_t n = kinds.size();
    kinds.push_back({dimensions, edges, kWallRules.at(n % 3).value, n % 5 < 2, n % 7 < 4,
                     n % 2 == 0, n % 7 < 3});
  };
  for (const auto& rows : kEdgeRules) {
    for (const auto& cols : kEdgeRules) {
      if (rows.value == cols.value) continue;
      // Twice, so that each pair comes with conductances and without.
      add(2, {rows.value, cols.value});
      add(2, {rows.value, cols.value});
      for (const auto& layers : kEdgeRules) {
        if (layers.value != rows.value && layers.value != cols.value)
          add(3, {rows.value, cols.value, layers.value});
      }
    }
  }
  return kinds;
}

Batch lattice_batch(const LatticeKind& kind, std::uint64_t seed, int long_side,
                    const Steps& steps) {
  std::mt19937_64 engine(seed);
  const auto between = [&](std::int64_t least, std::int64_t most) {
    return static_cast<int>(least + static_cast<std::int64_t>(engine() % (most - least + 1)));
  };
  const int rows = between(1, 4);
  Board board =
      kind.dimensions == 2 ? Board(rows, long_side) : Board::box(rows, between(1, 3), long_side);
  std::vector<bool> blocked(board.cells());
  std::vector<double> hazards(board.cells());
  for (std::size_t cell = 1; cell < blocked.size(); ++cell) blocked[cell] = between(0, 5) == 0;
  for (double& hazard : hazards)
    hazard = kind.has_hazards ? std::max(0, between(-15, 10)) / 10.0 : 0;
  Lattice rules{.edges = kind.edges,
                .walls = kind.walls,
                .hazards = std::make_shared<const Hazards>(hazards),
                .first_return = kind.first_return};
  if (kind.has_conductances) {
    std::vector<double> values{1.3};
    while (std::ssize(values) < board.cells())
      values.push_back(std::max(0, between(-6, 25)) / 10.0);
    rules.conductances = std::make_shared<const Conductances>(values);
  }
  board = board.with_mask(blocked).with_rules(rules);
  if (kind.has_targets)
    board = board.with_targets({board.open_cell(between(0, board.open_cells() - 1))});

  std::vector<Move> moves(between(1, 5));
  for (Move& move : moves)
    move = {between(-1, 1), between(-2, 2), between(1, 3),
            kind.dimensions == 3 ? between(-1, 2) : 0};
  Batch batch{{board, Moves(moves, kind.dimensions)}, {}, steps};
  for (std::int64_t open = 0; open < board.open_cells(); ++open)
    batch.starts.push_back(Start::on(board, board.open_cell(open)));
  batch.starts.push_back(Start::uniform());
  return batch;
}

}  // namespace knightwalk::test
