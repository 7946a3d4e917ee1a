/// A linear map, applied up to 1e12 times in GMP's floating-point numbers: step by step, or by
/// squaring its matrix. No terms may cancel, so that rounding grows only with the steps, and 128
/// bits leave over 20 digits.
#pragma once

#include <functional>
#include <vector>

#include "exact/src/operator.hpp"

namespace knightwalk::exact_detail {

[[nodiscard]] inline mpf_class precise(int value) { return {value, 128}; }

inline constexpr double kSecondsPerPreciseTerm = 3e-8;

struct PreciseTerm {
  PreciseTerm(std::size_t of, const mpq_class& times) : index(of), factor(times, 128) {}

  std::size_t index;
  mpf_class factor;
};

/// For each new value, its terms in the old ones.
using PreciseMap = std::vector<std::vector<PreciseTerm>>;

/// Calls `take(listed, values)` at each of the steps, which must be finite.
void follow_powers(const PreciseMap& map, LongVector values, const Steps& steps,
                   const std::function<void(std::size_t, const LongVector&)>& take,
                   const Progress& progress);

/// Infinite if the matrix is too large to hold.
[[nodiscard]] double squaring_seconds(double states, std::int64_t steps);
/// Of listing such a model, following its powers, and rounding that many results.
[[nodiscard]] Cost powers_cost(const ModelSize& size, const Steps& steps, double results);

}  // namespace knightwalk::exact_detail
