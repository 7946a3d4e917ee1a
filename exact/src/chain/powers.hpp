/// A linear map, applied up to 1e12 times in long floats: step by step, or by squaring its matrix.
/// No terms may cancel, so that rounding grows only with the steps, which leaves over 20 digits.
#pragma once

#include <functional>
#include <vector>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

inline constexpr double kSecondsPerPreciseTerm = 8e-9;

struct PreciseTerm {
  std::size_t index = 0;
  LongFloat factor;
};

/// For each new value, its terms in the old ones.
using PreciseMap = std::vector<std::vector<PreciseTerm>>;

/// `now` must have the size of `before`.
void apply(const PreciseMap& map, const LongVector& before, LongVector& now);

/// The values after each of the ascending numbers of steps, by the binary digits of those.
[[nodiscard]] std::vector<LongVector> by_squaring(const PreciseMap& map, const LongVector& first,
                                                  std::span<const std::int64_t> steps,
                                                  const Progress& progress);

/// Calls `take(listed, values)` at each of the steps, which must be finite.
void follow_powers(const PreciseMap& map, LongVector values, const Steps& steps,
                   const std::function<void(std::size_t, const LongVector&)>& take,
                   const Progress& progress);

/// Infinite if the matrix is too large to hold.
[[nodiscard]] double squaring_seconds(double states, std::int64_t steps);
/// Of listing such a model, following its powers, and rounding that many results.
[[nodiscard]] Cost powers_cost(const ModelSize& size, const Steps& steps, double results);

}  // namespace knightwalk::exact_detail
