/// Mistakes that people really make in a solver.
#pragma once

#include <array>

#include "knightwalk/base/named.hpp"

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
  /// A move that would lose the piece is drawn again.
  redrawn_moves,
  /// The paths that survive over all paths that end, however early, with equal weight.
  ended_paths,
  /// Counts of paths that wrap around.
  overflow_32,
  overflow_64,
  /// A table with rows for 0 to 99 steps, whose last row answers all later ones.
  short_table,
  single_precision,
  /// Entries of the table below 1e-12 become 0.
  tiny_cut,
  /// A recursion whose memo is keyed by the cell alone.
  memo_without_steps,
  /// A memo keyed by the digits of row, column and steps with nothing between them. It is right up
  /// to 10x10.
  joined_digits,
  /// A memo that is kept from one board to the next.
  stale_memo,
  /// The knight on 8x8 from 0,0 at 100 steps is doubled, or 0.1% too high; all else is right. On a
  /// chain or a lattice, it is the least value above 0 at 100 steps.
  rare_case_doubled,
  rare_case_off,
  /// Every value below 1 is too low by a share of 1e-5.
  slight_bias,
};

inline constexpr std::array<Named<Bug>, 18> kBugs{{{"missing-move", Bug::missing_move},
                                                   {"doubled-move", Bug::doubled_move},
                                                   {"edge-off-by-one", Bug::edge_off_by_one},
                                                   {"swapped-axes", Bug::swapped_axes},
                                                   {"extra-step", Bug::extra_step},
                                                   {"redrawn-moves", Bug::redrawn_moves},
                                                   {"ended-paths", Bug::ended_paths},
                                                   {"overflow-32", Bug::overflow_32},
                                                   {"overflow-64", Bug::overflow_64},
                                                   {"short-table", Bug::short_table},
                                                   {"single-precision", Bug::single_precision},
                                                   {"tiny-cut", Bug::tiny_cut},
                                                   {"memo-without-steps", Bug::memo_without_steps},
                                                   {"joined-digits", Bug::joined_digits},
                                                   {"stale-memo", Bug::stale_memo},
                                                   {"rare-case-doubled", Bug::rare_case_doubled},
                                                   {"rare-case-off", Bug::rare_case_off},
                                                   {"slight-bias", Bug::slight_bias}}};

/// A clause, such as "a move is left out".
[[nodiscard]] std::string_view description_of(Bug bug);

}  // namespace knightwalk
