/// What a validation found.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/sim/noise_model.hpp"
#include "knightwalk/sim/simulate.hpp"
#include "knightwalk/stats/tolerance.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

enum class Outcome {
  /// Not rejected, by a test sharp enough to mean something.
  pass,
  /// Rejected.
  fail,
  /// Not rejected, but an error of the size asked for might have gone unseen.
  inconclusive,
};

inline constexpr std::array<Named<Outcome>, 3> kOutcomes{
    {{"pass", Outcome::pass}, {"fail", Outcome::fail}, {"inconclusive", Outcome::inconclusive}}};

/// What one simulation method says of one answer.
struct Evidence {
  SimMethod method = SimMethod::walkers;
  /// For splitting and mesh, the walks are the population.
  Tally tally;
  Probability estimate;
  double p_value = 1;
  /// The error that would be rejected nine times in ten, as a share of the case's scale.
  Probability detectable{};
  Outcome outcome = Outcome::inconclusive;
  /// For a method that is tested by the spread of its runs: their number, and the standard error of
  /// their mean. The walks are then those of all runs.
  std::uint64_t replicates = 1;
  Probability standard_error{};
  /// If not, the tally has only its walks.
  bool counts_survivors = true;
  /// What walks that were cut off leave open. The test gives it to the answer's benefit, and the
  /// detectable error includes it.
  Undecided undecided{};

  /// Whether a dispatcher left its walks to others. It then says nothing.
  [[nodiscard]] bool is_missing() const { return tally.walks == 0; }
};

struct JudgedCase {
  Case problem;
  /// The solver's answer.
  Probability got;
  /// For a total, `always_lost` says that no walk earns anything, and `always_survives` that the
  /// mean is infinite.
  Certainty certainty = Certainty::uncertain;
  /// One for each method.
  std::vector<Evidence> evidence;
  /// Failed if any method rejects the answer, or else passed if any resolves it and none is
  /// missing.
  Outcome outcome = Outcome::inconclusive;
  /// By the built-in table: the probability, or Total::scale.
  Probability scale{};
};

struct Failure {
  Case problem;
  Probability got;
  /// The simulation's estimate, or the true value of a certain case.
  Probability expected;
  Certainty certainty = Certainty::uncertain;
  /// Of the first method that rejects.
  Evidence evidence;
  /// The answers that this evidence would have let through.
  Band accepted;
  /// A shell command that judges this case alone, on the same walks and at the same level. Empty
  /// for a solver that no option names.
  std::string replay{};
  /// The answer, or the word that stood in its place.
  std::string got_text{};
  /// Whether the solver gives an answer that is accepted in a run of its own.
  bool passes_alone = false;
  /// Whether its answers vary, or err as counted walks do. It is then a case for audit(), and not
  /// taken to pass alone.
  bool looks_random = false;
  /// As JudgedCase has it.
  Probability scale{};
};

/// What stands between an inconclusive run and a verdict.
struct Shortfall {
  Case hardest{};
  /// By the built-in table. For a total, its mean.
  Probability probability{};
  /// The sharpest of those that were run.
  SimMethod method = SimMethod::walkers;
  /// Of that method, for each start. Nothing if 1e18 would not do.
  std::optional<std::uint64_t> walks_needed;
  /// The relative error that 1e18 walks would expose in each unresolved case.
  Probability finest_resolve{};
  /// The estimated time of the whole grid at those walks, on the machine that ran it.
  double seconds_needed = 0;
  /// Every case of fewer steps was resolved.
  Horizon fewest_steps = 0;
  /// The best method's detectable error in the hardest case.
  Probability detectable{};
  /// The cases that more walks would not resolve, because too many are cut off.
  std::uint64_t cut_off = 0;
};

/// The walks that a method spent on a start.
struct Effort {
  SimMethod method = SimMethod::walkers;
  std::uint64_t fewest_walks = 0;
  std::uint64_t most_walks = 0;
};

struct Verdict {
  Outcome outcome = Outcome::inconclusive;
  std::uint64_t cases = 0;
  std::uint64_t rejected = 0;
  /// Neither rejected nor resolved.
  std::uint64_t unresolved = 0;
  /// Those of the unresolved for which work is missing.
  std::uint64_t missing = 0;
  /// The resolution reached: the largest, over the cases, of the best method's detectable error.
  Probability worst_detectable;
  /// The resolution that a pass needed.
  double resolve = 0;
  double tolerance = 0;
  /// Whether every board was square, which hides swapped rows and columns.
  bool only_squares = false;
  /// One for each method that has any walks.
  std::vector<Effort> effort;
  /// The smallest rejected case, in the order of is_smaller().
  std::optional<Failure> first_failure;
  /// Present if any case is unresolved.
  std::optional<Shortfall> shortfall;
  /// Present if splitting or mesh had too small a population for its sharp test: the least that
  /// would do.
  std::optional<std::uint64_t> population_wanted;
  /// Whether any answer is further from the built-in table's than the tolerance. The outcome never
  /// rests on this; it tells a planted bug that went unseen from one that the grid does not touch.
  bool differs_from_table = false;
  /// Present if an outside program broke after it had given an answer that was rejected. The counts
  /// are then of the cases that it answered.
  std::optional<SolverError> solver_error{};
  /// Whether a reward has both signs. Errors are then shares of the mean total of its sizes, which
  /// may be far above the mean.
  bool has_both_signs = false;

  [[nodiscard]] bool passed() const { return outcome == Outcome::pass; }
};

}  // namespace knightwalk
