/// Solvers that make a mistake people really make, to show what a validation catches.
#pragma once

#include <optional>

#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

/// A real solver with that bug. Most fill a table for the whole board, so they refuse some large
/// boards that the built-in methods take.
[[nodiscard]] Solver planted(Bug bug);

/// Nothing unless planted() made the solver.
[[nodiscard]] std::optional<Bug> bug_in(const Solver& solver);

/// Most bugs are in the moves or edges of a rectangle, and so not for a chain or a lattice.
[[nodiscard]] bool can_plant(Bug bug, const Model& model);

}  // namespace knightwalk
