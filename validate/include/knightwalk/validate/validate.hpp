/// Holds a solver's answers against simulation, over a whole grid.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "knightwalk/validate/grid.hpp"
#include "knightwalk/validate/solver.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

struct MethodBudget {
  SimMethod method = SimMethod::walkers;
  /// For each start. 0 leaves the choice to validate().
  std::uint64_t walks = 0;
};

inline constexpr double kDefaultResolve = 0.5;

struct ValidateOptions {
  std::vector<MethodBudget> methods{MethodBudget{}};
  std::uint64_t seed = 1;
  /// The chance that a correct solver fails anywhere on the grid, at most.
  double alpha = 1e-3;
  /// The relative error that every case must be able to expose; kDefaultResolve if not given.
  /// If given, the fastest method without walks of its own gets as many as that takes, up to about
  /// a minute of one core for the grid. Any other takes kDefaultWalks.
  std::optional<double> resolve{};
  /// The relative rounding error allowed to an answer.
  double tolerance = 1e-12;
  Machine machine{};
};

/// Hands each case to `take`, if given, in the grid's order, and keeps none.
///
/// Throws std::invalid_argument for bad options or a grid past a limit, before the first case.
[[nodiscard]] Verdict validate(const Grid& grid, const Solver& solver = {},
                               const ValidateOptions& options = {},
                               const std::function<void(const JudgedCase&)>& take = {},
                               const Progress& progress = {});

}  // namespace knightwalk
