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
  /// The knight on 8x8 from 0,0 is doubled, or 0.1% too high, at 100 steps and for ever; all else
  /// is right. On a chain or a lattice, it is the start whose value is the smallest but for 0. With
  /// rates, the last time stands for 100 steps.
  rare_case_doubled,
  rare_case_off,
  /// Every mean, and every probability below 1, is too small by a share of 1e-5.
  slight_bias,
  /// The step that ends a walk earns nothing.
  last_step,
  /// A walk that should go on to its end is cut off after 100 steps.
  step_cap,
  /// A step earns the reward of the place that it enters, and nothing if it ends the walk.
  next_reward,
  /// The first step is discounted already.
  late_discount,
  /// The equations of ever are iterated until no value moves by 1e-6, or 10,000 times.
  early_stop,
  /// With rates: a holding time is drawn from the state's last rate, and not from their sum.
  one_rate,
  /// Time goes in steps of a power of ten, in which a transition's chance is its rate times that.
  fixed_step,
  /// The first event after the horizon still counts.
  late_event,
};

inline constexpr auto kBugs = std::to_array<Named<Bug>>({
    {"missing-move", Bug::missing_move},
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
    {"slight-bias", Bug::slight_bias},
    {"last-step", Bug::last_step},
    {"step-cap", Bug::step_cap},
    {"next-reward", Bug::next_reward},
    {"late-discount", Bug::late_discount},
    {"early-stop", Bug::early_stop},
    {"one-rate", Bug::one_rate},
    {"fixed-step", Bug::fixed_step},
    {"late-event", Bug::late_event},
});

/// A clause, such as "a move is left out".
[[nodiscard]] std::string_view description_of(Bug bug);

}  // namespace knightwalk
