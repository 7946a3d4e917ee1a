/// Solvers and simulators with mistakes that people really make, to show what a trial catches.
#pragma once

#include <array>
#include <optional>

#include "knightwalk/subjects/simulator.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

/// A real solver with that bug. Most fill a table for the whole board, so they refuse some large
/// boards that the built-in methods take.
[[nodiscard]] Solver planted(Bug bug);

/// Nothing unless planted() made the solver.
[[nodiscard]] std::optional<Bug> bug_in(const Solver& solver);

/// Most bugs are in the moves or edges of a rectangle, and some need a reward or the horizon ever.
/// A planted solver refuses the grids that its bug cannot be planted in, and says why.
[[nodiscard]] bool can_plant(Bug bug, const Model& model, const Question& question = {});
[[nodiscard]] bool can_plant(Bug bug, const Grid& grid);

/// The answer to a case under a mistake with rates. It throws BadInput where that cannot be made.
using RateMistake = std::function<Probability(const Case&)>;
/// The other ways in which people make that bug. Empty unless it is one of rates.
[[nodiscard]] std::vector<RateMistake> variants_in_time(Bug bug);

enum class SimulatorBug {
  shared_seed,
  overlapping_seeds,
  ignored_seed,
  lost_updates,
  modulo_bias,
  rounded_draw,
  low_bits,
  short_period,
  missing_step,
  late_edge,
  missing_move,
  edge_off_by_one,
  narrow_intervals,
  last_step,
  step_cap,
  next_reward,
  late_discount,
  one_rate,
  fixed_step,
  late_event,
};

inline constexpr auto kSimulatorBugs = std::to_array<Named<SimulatorBug>>({
    {"shared-seed", SimulatorBug::shared_seed},
    {"overlapping-seeds", SimulatorBug::overlapping_seeds},
    {"ignored-seed", SimulatorBug::ignored_seed},
    {"lost-updates", SimulatorBug::lost_updates},
    {"modulo-bias", SimulatorBug::modulo_bias},
    {"rounded-draw", SimulatorBug::rounded_draw},
    {"low-bits", SimulatorBug::low_bits},
    {"short-period", SimulatorBug::short_period},
    {"missing-step", SimulatorBug::missing_step},
    {"late-edge", SimulatorBug::late_edge},
    {"missing-move", SimulatorBug::missing_move},
    {"edge-off-by-one", SimulatorBug::edge_off_by_one},
    {"narrow-intervals", SimulatorBug::narrow_intervals},
    {"last-step", SimulatorBug::last_step},
    {"step-cap", SimulatorBug::step_cap},
    {"next-reward", SimulatorBug::next_reward},
    {"late-discount", SimulatorBug::late_discount},
    {"one-rate", SimulatorBug::one_rate},
    {"fixed-step", SimulatorBug::fixed_step},
    {"late-event", SimulatorBug::late_event},
});

/// A real simulator with that bug, on a Mersenne Twister unless the bug is its generator. It
/// refuses the cases that the bug cannot be planted in, and says why.
[[nodiscard]] Simulator planted(SimulatorBug bug);

/// A clause, such as "the seed is ignored".
[[nodiscard]] std::string_view description_of(SimulatorBug bug);

}  // namespace knightwalk
