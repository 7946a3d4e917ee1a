/// Tails and quantiles for tests. Their last digits may differ between machines.
#pragma once

#include <cstdint>

namespace knightwalk {

/// The chance that a chi-square variable is at most `x`, and that it is above.
[[nodiscard]] double chi_square_below(double x, double degrees_of_freedom);
[[nodiscard]] double chi_square_above(double x, double degrees_of_freedom);
/// The value that it stays below with that chance.
[[nodiscard]] double chi_square_quantile(double chance, double degrees_of_freedom);

/// The chance that Student's t, or a standard normal variable, is further from 0.
[[nodiscard]] double student_tails(double t, double degrees_of_freedom);
[[nodiscard]] double normal_tails(double z);

/// At least the chance of `hits` or more in independent trials whose chances sum to `expected`.
[[nodiscard]] double chance_of_as_many(std::uint64_t hits, std::uint64_t trials, double expected);

}  // namespace knightwalk
