/// Writes results as text, JSON, CSV, JUnit or an HTML report, without running anything.
///
/// A writer copies the grid and the options that the results came from, which lay out its tables
/// and are quoted in its output. The streams and the folder of its Output must outlive it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/experiments/compare.hpp"
#include "knightwalk/experiments/converge.hpp"
#include "knightwalk/experiments/power.hpp"
#include "knightwalk/experiments/sweep.hpp"
#include "knightwalk/report/output.hpp"
#include "knightwalk/validate/audit.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/families.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk {

/// Takes the rows of a result one by one, in the order of their grid.
template <class Row>
class RowSink {
 public:
  RowSink() = default;
  RowSink(const RowSink&) = delete;
  RowSink(RowSink&&) = delete;
  RowSink& operator=(const RowSink&) = delete;
  RowSink& operator=(RowSink&&) = delete;
  virtual ~RowSink() = default;

  virtual void add(const Row& row) = 0;
};

/// For results without a verdict. Making one for Format::junit throws BadInput.
template <class Row>
class Writer : public RowSink<Row> {
 public:
  /// Ends and flushes the output, and writes the HTML report. `missing` counts the rows that were
  /// not added because a shard or an incomplete store lacks their work.
  virtual void finish(std::uint64_t missing = 0) = 0;
};

template <class Row>
using WriterPtr = std::unique_ptr<Writer<Row>>;

[[nodiscard]] WriterPtr<SolvedCase> exact_writer(const Grid& grid, const ExactOptions& options,
                                                 const Output& output);
/// `digits` are those shown, from 1 to 17.
[[nodiscard]] WriterPtr<Distribution> distribution_writer(const Grid& grid,
                                                          const DistributionOptions& options,
                                                          const Output& output);
[[nodiscard]] WriterPtr<LifetimeCase> lifetime_writer(const Grid& grid,
                                                      const LifetimeOptions& options,
                                                      const Output& output);
[[nodiscard]] WriterPtr<EstimatedCase> simulation_writer(const Grid& grid,
                                                         const EstimateOptions& options,
                                                         const Output& output);
[[nodiscard]] WriterPtr<Convergence> convergence_writer(const Grid& grid,
                                                        const ConvergeOptions& options,
                                                        const Output& output);
[[nodiscard]] WriterPtr<BugPower> power_writer(const Grid& grid, const PowerOptions& options,
                                               const Output& output);

/// Which cases of a validation or a check are listed.
enum class Show {
  /// The cases that failed. Text lists only the ten smallest, and always lists a run's only case.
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

/// What was judged, and on which cases.
struct Trial {
  Cases cases;
  /// Read only for their names and notes, and never asked a case. A validation has one.
  std::vector<Solver> solvers{Solver()};
  Show show = Show::automatic;
  /// Tells this run's JUnit tests from another's. By default it is the solver's name.
  std::string label{};
};

/// For results with a verdict. For each solver in turn, add its cases, which is optional, and then
/// conclude. Finish after the last.
template <class Row, class Result>
class TrialWriter : public RowSink<Row> {
 public:
  /// If not, it is enough to add the cases that did not pass.
  [[nodiscard]] virtual bool needs_passed() const { return true; }
  virtual void conclude(const Result& verdict) = 0;
  /// Ends and flushes the output, and writes the HTML report.
  virtual void finish() = 0;
  /// Takes the place of both, where a solver broke before it could be judged.
  virtual void abandon(const SolverError& error) = 0;
};

template <class Row, class Result>
using TrialWriterPtr = std::unique_ptr<TrialWriter<Row, Result>>;

[[nodiscard]] TrialWriterPtr<JudgedCase, Verdict> validation_writer(const Trial& trial,
                                                                    const ValidateOptions& options,
                                                                    const Output& output);
[[nodiscard]] TrialWriterPtr<CheckedCase, CheckVerdict> check_writer(const Trial& trial,
                                                                     const CheckOptions& options,
                                                                     const Output& output);

/// Writes a table with a row for each solver, once it is called with their verdicts from
/// check_each().
[[nodiscard]] std::function<void(std::span<const CheckVerdict>)> grades_writer(
    const Trial& trial, const CheckOptions& options, const Output& output);

/// Writes the accuracy report and the shrunk failures, once it is called with the verdicts from
/// check_families(). With Show::automatic, only JSON and CSV list the cases, and they list all.
[[nodiscard]] std::function<void(std::span<const FamilyVerdict>)> families_writer(
    const FamilyOptions& options, Show show, const Output& output);

/// Writes what compare() found between those results.
void write_changes(const Changes& found, const SavedResult& before, const SavedResult& after,
                   const CompareOptions& options, const Output& output);

/// What was audited, and on which cases. These only lay out the tables.
struct AuditTrial {
  Cases cases;
  std::string name = "the simulator";
  /// Read once there is a verdict.
  std::shared_ptr<const SolverNotes> notes = std::make_shared<SolverNotes>();
  /// With `automatic`, text lists up to twelve cases, and the other formats all.
  Show show = Show::automatic;
  /// As for a Trial.
  std::string label{};
};

[[nodiscard]] TrialWriterPtr<AuditedCase, AuditVerdict> audit_writer(const AuditTrial& trial,
                                                                     const AuditOptions& options,
                                                                     const Output& output);

/// Several simulators that were audited, and on which cases.
struct AuditedClass {
  Cases cases;
  std::vector<std::string> names;
  /// About what was handed in but not judged.
  std::vector<std::string> warnings{};
};

/// Writes a table with a row for each simulator, once it is called with their verdicts.
[[nodiscard]] std::function<void(std::span<const AuditVerdict>)> grades_writer(
    const AuditedClass& trial, const AuditOptions& options, const Output& output);

}  // namespace knightwalk
