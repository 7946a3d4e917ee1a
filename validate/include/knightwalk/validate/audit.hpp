/// Holds a simulator's runs against the exact values.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/subjects/run_table.hpp"
#include "knightwalk/subjects/simulator.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

inline constexpr std::uint64_t kAuditWalks = 10'000'000;
inline constexpr std::uint64_t kQuickAuditWalks = 1'000'000;

struct AuditOptions {
  /// The walks of one run. By default up to 10,000, so that a case gets about 100 runs.
  std::optional<std::uint64_t> walks{};
  /// The runs of each case, up to kMaxReplicates. By default what `budget` pays for, but about a
  /// hundred in all at the least.
  std::optional<std::uint64_t> replicates{};
  /// The walks in all, from which those two follow. Walks to the end that take over 100 steps on
  /// average count for as many more.
  std::uint64_t budget = kAuditWalks;
  /// Whether the walks of a run are not independent, so that its variance need not be that of
  /// plain walks. That is assumed in any event where the estimates of a probability are no counts.
  bool dependent = false;
  /// The chance that a correct simulator fails, at most.
  double alpha = 1e-3;
  /// What the replies' intervals promise.
  double confidence = 0.95;
  /// The relative bias that every case must be able to expose.
  double resolve = 0.25;
  std::uint64_t seed = 1;
  Machine machine{};
};

enum class AuditTest { bias, spread, independence, coverage };

inline constexpr std::array<Named<AuditTest>, 4> kAuditTests{
    {{"bias", AuditTest::bias},
     {"spread", AuditTest::spread},
     {"independence", AuditTest::independence},
     {"coverage", AuditTest::coverage}}};

struct TestResult {
  AuditTest test = AuditTest::bias;
  /// Inconclusive if it was too weak to see a gross fault, or another test's failure voids it.
  Outcome outcome = Outcome::inconclusive;
  /// Adjusted for the number of cases. The test fails at a quarter of alpha.
  double p_value = 1;
  /// What was measured, as a clause.
  std::string finding{};
};

struct AuditedCase {
  /// One run, in standard errors of a run from the exact value.
  struct Run {
    double error = 0;
    /// The ends of its own interval, which hold 0 unless it missed.
    std::optional<Interval> interval{};
  };

  Case problem;
  Probability exact{};
  /// The walks of one run.
  std::uint64_t walks = 0;
  std::uint64_t replicates = 0;
  /// The mean of the runs.
  Probability estimate{};
  /// The mean's error in standard errors, and how many of those the test of bias allows.
  double z = 0;
  double z_limit = 0;
  /// The p-value of this case's bias alone.
  double p_value = 1;
  /// The relative bias that would be rejected nine times in ten. For a total it is a share of
  /// Total::scale, which differs from the mean's size only if rewards have both signs.
  Probability detectable{};
  /// Whether the runs were judged by their own variance, rather than by that of plain walks.
  bool dependent = false;
  /// The variance of the runs over that of plain walks.
  std::optional<double> variance_ratio{};
  /// The rank correlation of runs with neighbouring seeds.
  std::optional<double> correlation{};
  /// The runs whose intervals miss the exact value.
  std::optional<std::uint64_t> missed{};
  Outcome outcome = Outcome::inconclusive;
  /// The first hundred.
  std::vector<Run> runs{};
};

struct AuditFailure {
  /// The smallest biased case, or else the one that shows the fault most clearly.
  Case problem;
  AuditTest test = AuditTest::bias;
  Probability expected{};
  /// The mean of the runs, or the one reply that no simulator could rightly give.
  Probability got{};
  /// A shell command that fails again; empty for a simulator that no option names.
  std::string replay{};
};

struct AuditVerdict {
  Outcome outcome = Outcome::inconclusive;
  /// The tests that apply.
  std::vector<TestResult> tests{};
  std::uint64_t cases = 0;
  std::uint64_t rejected = 0;
  std::uint64_t runs = 0;
  /// The largest over the cases.
  Probability detectable{};
  /// Whether any case was judged by the variance of its own runs, which heavy tails can hide.
  bool dependent = false;
  std::optional<AuditFailure> first_failure{};
  /// Whole sentences on what is probably wrong, or doubtful.
  std::vector<std::string> diagnosis{};
  /// The names of the planted bugs that the replies fit.
  std::vector<std::string> likely_bugs{};
  /// Present if an outside program broke after replies that fail.
  std::optional<SolverError> solver_error{};
  /// That of the first case.
  Quantity quantity{};
  /// What each of the likely bugs is, as a clause.
  std::vector<std::string> likely_mistakes{};

  [[nodiscard]] bool passed() const { return outcome == Outcome::pass; }
};

/// Eight cases of the knight, with few steps and many, from corners and centres, whose
/// probabilities lie well inside (0, 1).
[[nodiscard]] Cases audit_cases(bool with_rectangles);

/// Asks each case for runs with consecutive seeds, and then hands the cases to `take`, if given.
///
/// Throws BadInput or TooExpensive before any run, as for an infinite mean or for walks that are
/// too long to follow, and SolverError if an outside program breaks
/// before its replies fail.
[[nodiscard]] AuditVerdict audit(const Cases& cases, const Simulator& simulator,
                                 const AuditOptions& options = {},
                                 const std::function<void(const AuditedCase&)>& take = {},
                                 const Progress& progress = {});

/// Audits each as if it were alone. If all are programs, they run side by side on the machine's
/// threads. For one that breaks before its replies fail, or whose kind of reply is unclear, the
/// verdict has no case, and the error as `solver_error`.
[[nodiscard]] std::vector<AuditVerdict> audit_each(const Cases& cases,
                                                   std::span<const Simulator> simulators,
                                                   const AuditOptions& options = {},
                                                   const Progress& progress = {});

/// On audit_cases().
[[nodiscard]] AuditVerdict audit(const Simulator& simulator, const AuditOptions& options = {});

/// Runs that were already made. Their cases may share walks, so each is tested by itself.
[[nodiscard]] AuditVerdict audit(const RunTable& table, const AuditOptions& options = {},
                                 const std::function<void(const AuditedCase&)>& take = {},
                                 const Progress& progress = {});

}  // namespace knightwalk
