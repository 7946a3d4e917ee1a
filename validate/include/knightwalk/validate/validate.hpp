/// Holds a solver's answers against simulation, over a whole grid.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "knightwalk/model/grid.hpp"
#include "knightwalk/sim/plan.hpp"
#include "knightwalk/subjects/solver.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

inline constexpr double kDefaultResolve = 1e-5;
inline constexpr double kResolveOfFixedWalks = 0.5;

/// One of `count` runs of neighbouring starts, of about equal cost. The index is from 0.
struct GridPart {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

struct ValidateOptions {
  /// One for each method. Population and splitting, without walks of their own, get as many as
  /// `resolve` takes. So does the sharpest method if `resolve` is given, up to about a minute of
  /// one core for the grid. Mesh takes kMaxWalks, and any other usual_walks().
  ///
  /// `automatic` stands for automatic_budgets(), and its walks are those of the sharp method.
  /// Walkers, splitting or mesh, listed beside it, take the place of its choice.
  ///
  /// A method may be a user's Estimator. Unless its noise model has a test, as binomial_noise()
  /// does, its runs are tested by their spread and as that many plain walks; both must reject.
  std::vector<MethodBudget> budgets{{SimMethod::automatic}};
  std::uint64_t seed = 1;
  /// Runs that differ only in this are independent. A replay command holds only for 0.
  std::uint64_t replicate = 0;
  /// The chance that a correct solver fails anywhere on the grid, at most.
  double alpha = 1e-3;
  /// The relative error that every case must be able to expose. By default kDefaultResolve if
  /// population, splitting or mesh chooses its walks, and otherwise kResolveOfFixedWalks.
  std::optional<double> resolve{};
  /// The relative and the absolute rounding error allowed to an answer. For a total, this and
  /// `resolve` are shares of Total::scale.
  double tolerance = 1e-12;
  double abs_tolerance = 0;
  Machine machine{};
  /// If given, it stores, shards or spreads the walks; see dispatcher.hpp.
  Dispatcher* dispatcher = nullptr;
  /// Only this part is solved and judged, at the level of the whole. The rest count as missing.
  GridPart part{};
  /// If false, `take` gets only the cases that do not pass, which spares the p-values of the rest.
  bool takes_passed = true;
};

/// False if the horizon is ever, and pilots find that walks would be cut off before their end.
[[nodiscard]] bool can_follow_walks(const Cases& cases);

/// The cheaper of splitting and mesh, and walkers for about the time of all the rest, unless walks
/// last too long. They are the same on every machine.
[[nodiscard]] std::vector<MethodBudget> automatic_budgets(const Cases& cases);

/// The budgets with `automatic` replaced by what it stands for: `earlier`, if a run has begun with
/// some, and otherwise automatic_budgets().
[[nodiscard]] std::vector<MethodBudget> planned_budgets(const Cases& cases,
                                                        std::vector<MethodBudget> budgets,
                                                        std::vector<MethodBudget> earlier = {});

/// Hands each case to `take`, if given, in the grid's order and on this thread, and keeps none.
///
/// Throws std::invalid_argument for bad options or a grid past a limit, before the first case.
[[nodiscard]] Verdict validate(const Grid& grid, const Solver& solver = {},
                               const ValidateOptions& options = {},
                               const std::function<void(const JudgedCase&)>& take = {},
                               const Progress& progress = {});

/// Both throw SolverError if an outside program stops answering before any answer is rejected.
[[nodiscard]] Verdict validate(const Cases& cases, const Solver& solver,
                               const ValidateOptions& options = {},
                               const std::function<void(const JudgedCase&)>& take = {},
                               const Progress& progress = {});

/// A verdict for each solver, all on the same walks.
[[nodiscard]] std::vector<Verdict> validate_each(const Grid& grid, std::span<const Solver> solvers,
                                                 const ValidateOptions& options = {},
                                                 const Progress& progress = {});

/// A rough figure for validate_each(). Throws what that would throw before its first case.
[[nodiscard]] double validation_seconds(const Cases& cases, std::span<const Solver> solvers,
                                        const ValidateOptions& options);

}  // namespace knightwalk
