/// The job of each command as one call, which hands its rows to a writer of writers.hpp. run()
/// reads a Request into the arguments of one of these.
#pragma once

#include <span>
#include <vector>

#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/experiments/power.hpp"
#include "knightwalk/experiments/sweep.hpp"
#include "knightwalk/report/writers.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "knightwalk/store/store.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// For Output::sources. Each exact curve or board may take about three seconds on one core, and
/// stops at an earlier step if it would take more.
[[nodiscard]] FigureSources figure_sources(const Machine& machine = {});

/// Each of these runs the whole job, and flushes what it wrote.
void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress = {});

/// `digits` are those shown, from 1 to 17.
void report_distributions(const Grid& grid, const DistributionOptions& options,
                          const Output& output, const Progress& progress = {});

void report_lifetimes(const Grid& grid, const LifetimeOptions& options, const Output& output,
                      const Progress& progress = {});

/// Returns whether every case is there, and as precise as the options ask.
bool report_simulation(const Grid& grid, const EstimateOptions& options, const Output& output,
                       const Progress& progress = {});

/// Returns whether no work was missing.
bool report_convergence(const Grid& grid, const ConvergeOptions& options, const Output& output,
                        const Progress& progress = {});
void report_power(const Grid& grid, const PowerOptions& options, const Output& output,
                  const Progress& progress = {});

/// These two close their output properly before they let a SolverError through.
Verdict report_validation(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress = {});

/// A simulation, a validation or a convergence experiment. A run without a verdict passes unless it
/// falls short of its work or its precision.
Outcome report_run(const Run& run, Show show, const Output& output, const Progress& progress = {});

/// The same with the coordinator doing the work, which notes in its store when all is done.
Outcome report_run(const Run& run, Coordinator& coordinator, Show show, const Output& output,
                   const Progress& progress = {});

/// Checks one or more solvers in turn. With `fail_fast`, those after a failure get no verdict.
std::vector<CheckVerdict> report_check(const Cases& cases, std::span<const Solver> solvers,
                                       const CheckOptions& options, Show show, const Output& output,
                                       const Progress& progress = {});

/// Checks them side by side, and writes a row for each. One that breaks does not stop the others.
std::vector<CheckVerdict> report_grades(const Cases& cases, std::span<const Solver> solvers,
                                        const CheckOptions& options, const Output& output,
                                        const Progress& progress = {});

/// Checks each in turn on generated chains, and writes their accuracy side by side.
std::vector<FamilyVerdict> report_families(std::span<const ChainSolver> solvers,
                                           const FamilyOptions& options, Show show,
                                           const Output& output, const Progress& progress = {});

/// These too close their output before they let a SolverError through.
AuditVerdict report_audit(const Cases& cases, const Simulator& simulator,
                          const AuditOptions& options, Show show, const Output& output,
                          const Progress& progress = {});
AuditVerdict report_audit(const RunTable& table, const AuditOptions& options, Show show,
                          const Output& output, const Progress& progress = {});

/// These write a row for each simulator, or for each name in the table.
std::vector<AuditVerdict> report_grades(const Cases& cases, std::span<const Simulator> simulators,
                                        const AuditOptions& options, const Output& output,
                                        const Progress& progress = {});
std::vector<AuditVerdict> report_grades(const RunTable& table, const AuditOptions& options,
                                        const Output& output, const Progress& progress = {});

}  // namespace knightwalk
