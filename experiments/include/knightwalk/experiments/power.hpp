/// Which planted bugs a validation catches, by which method and at which budget.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "knightwalk/subjects/planted.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// A few boards and steps, on which every planted bug that applies changes an answer.
[[nodiscard]] Grid power_grid();

/// The budgets at which a method is tried by default.
[[nodiscard]] std::vector<MethodBudget> power_budgets(const SimMethod& method);
/// Those of walkers and splitting.
[[nodiscard]] std::vector<MethodBudget> power_budgets();
/// The same, but for ever it has mesh where that applies, and walkers only if walks can be
/// followed.
[[nodiscard]] std::vector<MethodBudget> usual_power_budgets(const Grid& grid);

struct PowerOptions {
  /// Each is a validation of its own, with all of alpha.
  std::vector<MethodBudget> budgets = power_budgets();
  /// Empty for all that apply to the grid.
  std::vector<Bug> bugs{};
  /// Independent validations at each budget.
  std::uint64_t replicates = 5;
  std::uint64_t seed = 1;
  double alpha = ValidateOptions().alpha;
  double tolerance = ValidateOptions().tolerance;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
};

struct Detection {
  MethodBudget budget;
  /// The replicates that failed the solver.
  std::uint64_t caught = 0;
  /// Over all replicates. It has no replay command.
  std::optional<Failure> smallest{};
};

struct BugPower {
  /// Nothing for the correct solver, whose catches are false alarms.
  std::optional<Bug> bug;
  /// Whether it changes any answer of the grid.
  bool shows = false;
  /// One for each budget.
  std::vector<Detection> detections{};
};

/// Each bug, and last the correct solver. All face the same walks.
///
/// Throws std::invalid_argument, before any work, for bad options or a job past a limit.
[[nodiscard]] std::vector<BugPower> power(const Grid& grid, const PowerOptions& options = {},
                                          const Progress& progress = {});

}  // namespace knightwalk
