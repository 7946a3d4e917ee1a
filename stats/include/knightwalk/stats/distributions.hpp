/// Tails and quantiles of the distributions that tests and intervals need.
#pragma once

#include <cstdint>

namespace knightwalk {

// For tests. The last digits of these may differ between machines.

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

// For intervals, with Beta(a, b) for shapes from 0.5 to 1e18. Boost.Math's quantiles throw from
// about 6e10, and their last digits differ between machines.

enum class Tail { lower, upper };

/// The point beyond which the given tail holds `mass`, to 12 digits.
[[nodiscard]] double beta_quantile(double a, double b, Tail tail, double mass);

/// The quantile that lies at `z` standard deviations of a normal variable, by the Cornish-Fisher
/// expansion of the logit. Very quick. Its relative error falls as min(a, b)^-2.5: up to z = 7 it
/// is under 1e-4 from shapes of 100.
[[nodiscard]] double expanded_beta_quantile(double a, double b, double z);

/// The z beyond which a standard normal variable lies with chance `mass`.
[[nodiscard]] double normal_deviate(double mass);

/// The same for Student's t, with `mass` below 1/2.
[[nodiscard]] double student_deviate(double mass, std::uint64_t degrees_of_freedom);

}  // namespace knightwalk
