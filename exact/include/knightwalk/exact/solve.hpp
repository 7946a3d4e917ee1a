/// The probability, or the mean total of a reward, computed without sampling. No method underflows,
/// and each gives a probability that is exactly 0 or 1 as such.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/named.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

enum class ExactMethod {
  /// The cheapest that vouches for ten digits, unless one that does not is twice as fast.
  automatic,
  /// Bottom-up over every cell within reach: slow, and plainly right. For a time it is
  /// uniformisation in doubles.
  table,
  /// Top-down, over only the steps and cells that a walk can come to.
  memo,
  /// The table, vectorised, threaded and folded by its symmetries.
  simd,
  /// Whole numbers of walks, and one rounding at the end. See fraction.hpp.
  fraction,
  /// The absorbing Markov chain in 128 bits, for up to 1e12 steps or 1e15 events. Unless the method
  /// is
  /// `fraction`, it also answers every case whose horizon is ever.
  markov,
};

inline constexpr std::array<Named<ExactMethod>, 6> kExactMethods{
    {{"auto", ExactMethod::automatic},
     {"table", ExactMethod::table},
     {"memo", ExactMethod::memo},
     {"simd", ExactMethod::simd},
     {"fraction", ExactMethod::fraction},
     {"markov", ExactMethod::markov}}};

/// Whether the method answers a finite horizon on the model. `automatic` and `table` take
/// everything, `fraction` all but times, `markov` all but steps with rewards of both signs, and the
/// others only the probability on a plain rectangle.
[[nodiscard]] bool takes_model(ExactMethod method, const Model& model,
                               const Quantity& quantity = {});

/// The longest finite horizon that some method may take on the model without a long wait.
[[nodiscard]] std::int64_t most_steps(const Model& model, const Quantity& quantity = {});

/// The method that `method` stands for: never `automatic`. It is the same on every machine that has
/// the memory. Throws what solve() would throw before it begins, or if the method cannot vouch for
/// that many significant `digits`.
[[nodiscard]] ExactMethod chosen_method(const Batch& batch, ExactMethod method,
                                        std::optional<int> digits = {});

/// One curve for each start of the batch. Throws std::invalid_argument for a start that is not an
/// open cell, or a job that is too large; the message names a method that can do it, if any can.
[[nodiscard]] std::vector<Curve<Probability>> solve(const Batch& batch,
                                                    ExactMethod method = ExactMethod::automatic,
                                                    const Progress& progress = {},
                                                    const Machine& machine = {});

[[nodiscard]] Probability solve(const Case& problem, ExactMethod method = ExactMethod::automatic);
[[nodiscard]] Probability solve(const Problem& problem,
                                ExactMethod method = ExactMethod::automatic);

/// A rough figure for solve() on one core. Throws as chosen_method() does.
[[nodiscard]] double solve_seconds(const Batch& batch, ExactMethod method);

/// A bound on the relative error of solve() in any case of the batch. Where rewards have both
/// signs, it is a share of Total::scale.
[[nodiscard]] double error_bound(const Batch& batch, ExactMethod method);

/// The same bound for one case, by the methods that take each step in doubles: table, memo and
/// simd.
[[nodiscard]] double table_rounding(const Case& problem);

/// The method that simulations are held against: `table`, or `markov` for times on a small or a
/// stiff chain. The second function bounds its relative error in one case.
[[nodiscard]] ExactMethod reference_method(const Batch& batch);
[[nodiscard]] double reference_rounding(const Case& problem);

/// The significant digits that markov vouches for.
inline constexpr int kMarkovDigits = 15;

/// False for a model whose states must be found one by one, if walks up to the horizon reach over a
/// million. Any estimate of its cost would first list them all.
[[nodiscard]] bool is_quick_to_list(const Model& model, Horizon horizon);

}  // namespace knightwalk
