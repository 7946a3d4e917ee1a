/// Solvers that make a mistake people really make, to show what a validation catches.
#pragma once

#include <array>

#include "knightwalk/model/named.hpp"
#include "knightwalk/validate/solver.hpp"

namespace knightwalk {

enum class Bug {
  /// The piece's first move is left out. A piece of one move stays where it is.
  missing_move,
  /// The piece's first move is listed twice.
  doubled_move,
  /// `<=` for `<`: one row and one column past the edge count as the board.
  edge_off_by_one,
  /// The row is held against the number of columns, and the column against the rows. A square board
  /// without holes hides it.
  swapped_axes,
  /// One step too many.
  extra_step,
};

inline constexpr std::array<Named<Bug>, 5> kBugs{{{"missing-move", Bug::missing_move},
                                                  {"doubled-move", Bug::doubled_move},
                                                  {"edge-off-by-one", Bug::edge_off_by_one},
                                                  {"swapped-axes", Bug::swapped_axes},
                                                  {"extra-step", Bug::extra_step}}};

[[nodiscard]] Solver planted(Bug bug);

}  // namespace knightwalk
