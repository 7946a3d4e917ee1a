/// A batch's exact results, case by case, with an interval where they are means over layouts.
#pragma once

#include <functional>
#include <optional>

#include "knightwalk/exact/fraction.hpp"
#include "knightwalk/exact/lifetime.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/stats/layout_mean.hpp"

namespace knightwalk {

struct ExactOptions {
  ExactMethod method = ExactMethod::automatic;
  /// The significant digits that the method must vouch for.
  std::optional<int> digits{};
  Machine machine{};
  /// Of the interval over the layouts of random traps.
  double confidence = 0.95;
};

struct SolvedCase {
  Case problem;
  ExactMethod method = ExactMethod::table;
  /// For a total, its mean.
  Probability probability;
  /// Present if the method was `fraction`.
  std::optional<Fraction> fraction;
  /// With random traps, whose drawn layouts have `probability` as their mean.
  std::optional<LayoutInterval> over_layouts{};
  /// Where rewards of both signs cancel, a bound on the absolute error, which may leave the mean
  /// few digits or none. Otherwise 0.
  Probability error{};
};

/// Hands over each case, by start and then by horizon. Throws as solve() does.
void solve_cases(const Batch& batch, const ExactOptions& options,
                 const std::function<void(const SolvedCase&)>& take, const Progress& progress = {});

struct LifetimeOptions {
  /// Whether to add a case for each of the grid's steps, which must not hold 0.
  bool has_steps = false;
  double confidence = 0.95;
  Machine machine{};
};

struct LifetimeCase {
  /// Its horizon counts only beside a chance, and is otherwise 0.
  Case problem;
  Lifetime lifetime;
  /// That the walk ends in exactly that step. If it is given, it takes the lifetime's place.
  std::optional<Probability> chance{};
  /// With random traps: of the mean lifetime, or of the chance.
  std::optional<LayoutInterval> over_layouts{};
};

/// For each start, its lifetime and then any chances. Beside chances, a lifetime that has no decay
/// is left as NaN on a model of over 50,000 states.
void lifetime_cases(const Batch& batch, const LifetimeOptions& options,
                    const std::function<void(const LifetimeCase&)>& take,
                    const Progress& progress = {});

/// A rough figure for lifetime_cases(). Throws what that would throw before it begins.
[[nodiscard]] double lifetime_cases_seconds(const Batch& batch, const LifetimeOptions& options);

}  // namespace knightwalk
