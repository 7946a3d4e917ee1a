/// Solves or simulates a whole grid, handing each case over in the grid's order and keeping none.
///
/// A grid that is past a limit throws std::invalid_argument before the first case.
#pragma once

#include <functional>
#include <optional>

#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/exact/lifetime.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/estimate.hpp"

namespace knightwalk {

struct ExactOptions {
  ExactMethod method = ExactMethod::automatic;
  /// The significant digits that the method must vouch for.
  std::optional<int> digits{};
  Machine machine{};
};

struct SolvedCase {
  Problem problem;
  ExactMethod method = ExactMethod::table;
  Probability probability;
  /// Present if that was the method.
  std::optional<Fraction> fraction;
};

void solve_grid(const Grid& grid, const ExactOptions& options,
                const std::function<void(const SolvedCase&)>& take, const Progress& progress = {});

void distribution_grid(const Grid& grid, const std::function<void(const Distribution&)>& take,
                       const Progress& progress = {});

/// The grid's steps are ignored, and the problem's are 0.
void lifetime_grid(const Grid& grid,
                   const std::function<void(const Problem&, const Lifetime&)>& take,
                   const Progress& progress = {});

struct EstimatedCase {
  Problem problem;
  Estimate estimate;
};

/// It skips the cases that a dispatcher leaves to others.
void estimate_grid(const Grid& grid, const EstimateOptions& options,
                   const std::function<void(const EstimatedCase&)>& take,
                   const Progress& progress = {});

}  // namespace knightwalk
