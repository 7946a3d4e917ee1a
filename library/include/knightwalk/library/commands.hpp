/// Writes the cases of a grid as text, JSON or CSV. output.hpp says what all reports promise.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/experiments/power.hpp"
#include "knightwalk/experiments/sweep.hpp"
#include "knightwalk/report/output.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "knightwalk/store/run.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// Each of these runs the whole job, and flushes what it wrote.
void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress = {});

/// `digits` are those shown, from 1 to 17.
void report_distributions(const Grid& grid, std::optional<int> digits, const Output& output,
                          const Progress& progress = {});

void report_lifetimes(const Grid& grid, const Output& output, const Progress& progress = {});

/// Returns whether every case is there, and as precise as the options ask.
bool report_simulation(const Grid& grid, const EstimateOptions& options, const Output& output,
                       const Progress& progress = {});

/// Returns whether no work was missing.
bool report_convergence(const Grid& grid, const ConvergeOptions& options, const Output& output,
                        const Progress& progress = {});
void report_power(const Grid& grid, const PowerOptions& options, const Output& output,
                  const Progress& progress = {});

/// Which cases of a validation or a check are listed.
enum class Show {
  /// Those that failed; but text keeps to the ten smallest, and lists a lone case in any event.
  automatic,
  all,
  failed,
  unresolved,
  none,
};

inline constexpr std::array<Named<Show>, 4> kShows{{{"all", Show::all},
                                                    {"failed", Show::failed},
                                                    {"unresolved", Show::unresolved},
                                                    {"none", Show::none}}};

/// These two close their output properly before they let a SolverError through.
Verdict report_validation(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress = {});

/// Whichever of the three it is. A run without a verdict passes unless it falls short of its work
/// or its precision.
Outcome report_run(const Run& run, Show show, const Output& output, const Progress& progress = {});

/// The same with the coordinator doing the work, which notes in its store when all is done.
Outcome report_run(const Run& run, Coordinator& coordinator, Show show, const Output& output,
                   const Progress& progress = {});

/// Checks one or more solvers in turn. A fast failure leaves the later ones without a verdict.
std::vector<CheckVerdict> report_check(const Cases& cases, std::span<const Solver> solvers,
                                       const CheckOptions& options, Show show, const Output& output,
                                       const Progress& progress = {});

}  // namespace knightwalk
