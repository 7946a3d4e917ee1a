/// Searches generated chains for one that breaks a solver, shrinks it, and names the mistake.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/sim/stream.hpp"
#include "knightwalk/subjects/chain_solver.hpp"
#include "knightwalk/validate/check.hpp"

namespace knightwalk {

/// Draws a chain from those random numbers.
using Family = DenseChain (*)(Stream& random);

[[nodiscard]] std::span<const Named<Family>> chain_families();

/// The same on every machine, whatever else is generated. For a total, a chain's dead end is a
/// target too, since its mean time would otherwise be infinite.
[[nodiscard]] DenseChain generated_chain(const Named<Family>& family, std::uint64_t seed,
                                         std::uint64_t index, const Quantity& quantity = {});

inline constexpr std::uint64_t kMaxFamilyCases = 100'000;
/// Stands for the family of FamilyOptions::chain.
inline constexpr std::string_view kGivenChain = "given";

struct FamilyOptions {
  std::vector<Named<Family>> families{chain_families().begin(), chain_families().end()};
  /// The chains from each family.
  std::uint64_t count = 100;
  std::uint64_t seed = 1;
  /// One chain in place of the families, which is not shrunk.
  std::optional<DenseChain> chain{};
  /// Each chain is asked for each horizon.
  Steps steps{Horizon::ever()};
  /// The probability, or Reward::time().
  Quantity quantity{};
  /// Relative, except where the exact value is 0.
  double tolerance = CheckOptions().tolerance;
  /// By default it excuses only what no double could hold.
  double abs_tolerance = std::numeric_limits<double>::min();
  /// The longest wait for one answer, in seconds.
  double timeout = 10;
  bool fail_fast = false;
};

/// One chain and one horizon, with the solver's reply.
struct ChainCase {
  /// Of the chain that was generated, also after shrinking.
  std::string family;
  std::uint64_t index = 0;
  DenseChain chain;
  Question question;
  std::vector<Probability> expected{};
  /// The longest mean time until a walk is on a target, or can no longer reach one. The condition
  /// number of I - Q is at most twice this.
  double stiffness = 0;
  ChainReply reply{};
  ChainFault fault = ChainFault::none;
  /// The largest error and its state, if there is a number for each.
  std::optional<double> error{};
  State worst = 0;
  /// Whether only the absolute tolerance lets some value pass.
  bool is_excused = false;

  /// The correct significant digits of the worst value, from 0 to kMarkovDigits.
  [[nodiscard]] std::optional<double> digits() const;
};

/// Failures with one cause.
struct ChainFailure {
  ChainCase shrunk;
  std::uint64_t count = 0;
  std::optional<LikelyMistake> mistake{};
  /// A sentence, or empty.
  std::string remedy{};
  /// The command that checks the shrunk chain alone; empty for a C++ function.
  std::string replay{};
};

struct FamilyVerdict {
  std::string solver;
  /// Family by family, for each index in turn.
  std::vector<ChainCase> cases{};
  /// The most frequent first.
  std::vector<ChainFailure> failures{};
  /// The cases left after a hang, a fast failure or a reply that cannot be read.
  std::uint64_t untried = 0;
  std::optional<SolverError> solver_error{};

  [[nodiscard]] bool passed() const { return failures.empty() && !solver_error; }
};

/// Throws BadInput for options that make no sense, or that the solver cannot be asked.
[[nodiscard]] FamilyVerdict check_families(const ChainSolver& solver,
                                           const FamilyOptions& options = {},
                                           const Progress& progress = {});

}  // namespace knightwalk
