/// Lattices for the tests.
#pragma once

#include <vector>

#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk::test {

struct LatticeKind {
  int dimensions = 2;
  Edges edges{};
  Boundary walls = Boundary::lose;
  bool has_hazards = false;
  bool has_targets = false;
  bool has_conductances = false;
  bool first_return = false;
};

/// All 96 combinations of the first five whose edges are alike. Then every pair of different edges,
/// and every triple, with conductances and first returns among their other rules.
[[nodiscard]] std::vector<LatticeKind> lattice_kinds();

/// A random board of that kind with a random piece, from every open cell and the uniform start.
/// Its hazards and conductances are tenths. The last side is `long_side`, and the others are 1
/// to 4.
[[nodiscard]] Batch lattice_batch(const LatticeKind& kind, std::uint64_t seed, int long_side,
                                  const Steps& steps);

/// The same board with other rules.
template <class Change>
[[nodiscard]] Board changed(const Board& board, Change change) {
  Lattice rules = board.lattice();
  change(rules);
  return board.with_rules(rules);
}

/// The same piece on that board.
template <class Change>
[[nodiscard]] Model changed(const Model& model, Change change) {
  return {changed(model.geometry()->board, change), model.geometry()->moves};
}

}  // namespace knightwalk::test
