/// Holds a solver's answers against the proven ones.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/model/grid.hpp"
#include "knightwalk/subjects/planted.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

struct CheckOptions {
  /// The relative and the absolute rounding error allowed to an answer. Where gains and losses may
  /// cancel, the first is a share of CheckedCase::scale.
  double tolerance = 1e-9;
  double abs_tolerance = 0;
  /// Whether to stop at the first failure.
  bool fail_fast = false;
  Machine machine{};
  /// Whether an answer that came as text need only be right to its last digit.
  bool as_written = false;
};

struct CheckedCase {
  Case problem;
  Probability expected;
  Probability got;
  bool passed = false;
  /// Present if the answer is off by more than the tolerance, but right to its last digit: how many
  /// significant digits it shows.
  std::optional<int> right_digits{};
  /// Present if rewards have both signs: the mean total of their sizes, which the tolerance is a
  /// share of.
  std::optional<Probability> scale{};
};

/// The answers that are right only as far as they are written.
struct RoundedAnswers {
  std::uint64_t count = 0;
  /// The range of their significant digits. An answer of 0.00000 has none.
  int fewest_digits = 0;
  int most_digits = 0;
};

struct LikelyMistake {
  /// Such as "missing-step".
  std::string name;
  /// A clause, such as "it takes a step too few".
  std::string description;
  /// A sentence for the case that it was the command that was wrong. May be empty.
  std::string remedy{};
};

struct CheckFailure {
  Case problem;
  Probability expected;
  Probability got;
  /// The answer, or the word that stood in its place.
  std::string got_text{};
  /// The expected value in lowest terms; empty if that is long.
  std::string fraction{};
  /// A shell command that checks this case alone; empty for a solver that no option names.
  std::string replay{};
  /// Whether the solver gets it right in a run of its own.
  bool passes_alone = false;
  /// Whether its answers vary, or err as counted walks do. It is then a case for audit(), and not
  /// taken to pass alone.
  bool looks_random = false;
};

/// What the failures have in common.
struct Diagnosis {
  /// Phrases such as "only at k = 100" and "every case below 1e-12".
  std::vector<std::string> patterns;
  /// Present if rounding to this many decimals explains every failure.
  std::optional<int> rounded_to_decimals;
  /// Present if every failure is within this small a relative error.
  std::optional<double> largest_error;
  /// The planted bugs that give the same answers, in a sample of the cases.
  std::vector<Bug> likely_bugs;
  /// Those bugs, and any other mistakes that give the same answers.
  std::vector<LikelyMistake> likely_mistakes{};
  /// Whether every failure is right to the digits that it shows.
  bool passes_as_written = false;
};

struct CheckVerdict {
  /// The cases that were judged, which are fewer than all only after a fast failure or a crash.
  std::uint64_t cases = 0;
  std::uint64_t rejected = 0;
  /// The cases other than 0 in which an answer of 0 would have passed, by the absolute tolerance.
  std::uint64_t blind = 0;
  /// The smallest, in the order of is_smaller().
  std::optional<CheckFailure> first_failure;
  Diagnosis diagnosis;
  /// Whether every board was square, which hides swapped rows and columns.
  bool only_squares = false;
  /// Present if an outside program broke after it had given a wrong answer.
  std::optional<SolverError> solver_error{};
  /// The answers that passed only by CheckOptions::as_written.
  RoundedAnswers rounded{};

  [[nodiscard]] bool passed() const { return cases > 0 && rejected == 0; }
};

/// Hands each case to `take`, if given, board by board and smallest first, and keeps none.
///
/// The expected values are fractions. Where those would take long, and the solver is not built in,
/// they come from a method whose error bound is far below the tolerance.
///
/// Throws std::invalid_argument for bad options or a job past a limit, and SolverError if an
/// outside program stops answering before it has given any wrong answer, or if its extra lines
/// leave it open whether an answer is wrong.
[[nodiscard]] CheckVerdict check(const Cases& cases, const Solver& solver,
                                 const CheckOptions& options = {},
                                 const std::function<void(const CheckedCase&)>& take = {},
                                 const Progress& progress = {});

/// Checks several solvers side by side, on the machine's threads, so each must allow that. For one
/// that breaks before it has given a wrong answer, the verdict has no case, and the error as
/// `solver_error`.
[[nodiscard]] std::vector<CheckVerdict> check_each(const Cases& cases,
                                                   std::span<const Solver> solvers,
                                                   const CheckOptions& options = {},
                                                   const Progress& progress = {});

/// Every built-in method that can be checked against the fractions.
[[nodiscard]] std::vector<Solver> built_in_solvers(const Machine& machine = {});

}  // namespace knightwalk
