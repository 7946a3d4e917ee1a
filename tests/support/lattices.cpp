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
  board = board.with_mask(blocked).with_rules(
      {kind.edges, kind.walls, std::make_shared<const Hazards>(hazards)});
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
