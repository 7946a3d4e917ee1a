/// Survival after very many steps, in GMP's floating-point numbers. Every term is positive, so
/// rounding grows only with the steps: 128 bits leave 20 digits after 1e12.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "exact/src/markov/chain.hpp"
#include "knightwalk/base/progress.hpp"

namespace knightwalk::exact_detail {

[[nodiscard]] inline mpf_class precise(int value) { return {value, 128}; }

using PreciseVector = std::vector<mpf_class>;

/// Told that the survival from each state, at the listed step, is its value times `factor`.
using TakeSurvival =
    std::function<void(std::size_t listed, const PreciseVector& values, const mpf_class& factor)>;

/// A power iteration, until every state decays at one rate, which then holds for ever. Where that
/// takes longer than squaring the matrix would, it squares. Throws std::invalid_argument if the
/// component is too large to square, and has not settled by `patience` steps.
void follow(const MoveGraph& component, const Steps& steps, double patience,
            const TakeSurvival& take, const Progress& progress);

inline constexpr double kSecondsPerPreciseTerm = 3e-8;

/// Infinite if the matrix is too large to hold.
[[nodiscard]] double squaring_seconds(double states, std::int64_t steps);

}  // namespace knightwalk::exact_detail
